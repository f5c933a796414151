# The site on port 8080. Behind Traefik: BASE_PATH=/eternity2/ SITE_HOST=example.org docker compose up --build
services:
  site:
    build:
      context: .
      args:
        BASE_PATH: ${BASE_PATH:-/}
        SITE_URL: ${SITE_URL:-}
    ports: ["8080:8080"]
    read_only: true
    tmpfs: ["/tmp", "/etc/nginx/conf.d:uid=101"]
    cap_drop: [ALL]
    restart: unless-stopped
    labels:
      traefik.enable: "true"
      traefik.http.routers.eternity2.rule: Host(`${SITE_HOST:-localhost}`) && PathPrefix(`${BASE_PATH:-/}`)
      traefik.http.services.eternity2.loadbalancer.server.port: "8080"
