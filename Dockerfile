# The site, as one stateless nginx container: docker build --build-arg BASE_PATH=/eternity2/ -t eternity2 .
ARG BASE_PATH=/

FROM python:3.12-slim-bookworm AS build
COPY --from=node:22-bookworm-slim /usr/local/bin/node /usr/local/bin/
COPY --from=node:22-bookworm-slim /usr/local/lib/node_modules /usr/local/lib/node_modules
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
RUN --mount=type=bind,target=/source pip install --no-cache-dir /source
ARG BASE_PATH
ARG SITE_URL=
RUN case "$BASE_PATH" in / | /*/) ;; *) echo "BASE_PATH must start and end with a slash" >&2; exit 2 ;; esac \
    && eternity2 build "/site$BASE_PATH" --base-path "$BASE_PATH" --site-url "$SITE_URL" \
    && find /site -type f -regex '.*\.\(html\|css\|m?js\|json\|svg\|wasm\)' -exec gzip -9 --keep {} +

FROM nginxinc/nginx-unprivileged:1.28-alpine
ARG BASE_PATH
ENV BASE_PATH=$BASE_PATH PORT=8080 SITE_ROOT=/site
COPY nginx/default.conf.template /etc/nginx/templates/
COPY --from=build /site /site
EXPOSE 8080
HEALTHCHECK CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8080/health"]
