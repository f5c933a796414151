import json
import struct
from urllib.parse import urljoin
from xml.etree import ElementTree

import httpx
import pytest

from app.builder.pages import CONTENT_SECURITY_POLICY
from e2e.conftest import BASE_PATH, SITE_URL
from e2e.harness import serving
from e2e.nginx import NGINX


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_what_nginx_sends(site, built):
    with httpx.Client(base_url=site, trust_env=False) as client:
        wasm = client.get(next(built.glob("assets/*/*.wasm")).relative_to(built).as_posix()).headers
        assert (wasm["content-type"], wasm["content-encoding"]) == ("application/wasm", "gzip")
        assert "immutable" in wasm["cache-control"]
        for path in ("fr/", "service-worker.js", "assets/missing.js"):
            headers = client.get(path).headers
            assert headers["cache-control"] == "no-cache"
            assert headers["content-security-policy"].startswith(CONTENT_SECURITY_POLICY)
        assert client.get(urljoin(site, "/health")).text == "ok\n"


def test_deep_links_and_the_missing_page_on_both_servers(site, built):
    with serving(built, BASE_PATH) as plain:
        for url in (site, plain):
            assert httpx.get(url + "es/viewer?a=1", trust_env=False).headers["location"] == BASE_PATH + "es/viewer/?a=1"
            missing = httpx.get(url + "no/such/page", trust_env=False)
            assert (missing.status_code, "This piece is missing" in missing.text) == (404, True)


def test_the_sitemap_lists_exactly_the_pages(built):
    listed = {node.text for node in ElementTree.parse(built / "sitemap.xml").iterfind(".//{*}loc")}
    pages = (file.relative_to(built).as_posix().removesuffix("index.html") for file in built.rglob("index.html"))
    assert listed == {SITE_URL + BASE_PATH + page for page in pages}


def test_the_manifest_icons_and_social_image(visitor, built):
    def size(address):
        return "{}x{}".format(*struct.unpack(">II", (built / address.partition(BASE_PATH)[2]).read_bytes()[16:24]))

    page = visitor.open("/fr/puzzle/")
    manifest = visitor.context.new_cdp_session(page).send("Page.getAppManifest")
    assert manifest["errors"] == []
    icons = json.loads(manifest["data"])["icons"]
    assert [size(icon["src"]) for icon in icons] == [icon["sizes"] for icon in icons]
    assert size(page.get_attribute("meta[property='og:image']", "content")).startswith("1200x")
    assert page.get_attribute("link[rel=canonical]", "href") == SITE_URL + BASE_PATH + "fr/puzzle/"
