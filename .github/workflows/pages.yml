name: Pages
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
  pages: write
  id-token: write
concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-24.04
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - uses: actions/setup-node@v4
        with: {node-version: 22}
      - run: pip install .
      - name: Build a copy to download, for the root of any host
        run: eternity2 build build/download
      - uses: actions/upload-artifact@v4
        with: {name: site, path: build/download}
      - id: pages
        uses: actions/configure-pages@v5
      - run: eternity2 build build/pages --base-path "$BASE_PATH/" --site-url "$ORIGIN"
        env:
          BASE_PATH: ${{ steps.pages.outputs.base_path }}
          ORIGIN: ${{ steps.pages.outputs.origin }}
      - uses: actions/upload-pages-artifact@v3
        with: {path: build/pages}
      - id: deploy
        uses: actions/deploy-pages@v4
