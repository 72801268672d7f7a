# Laid over deploy/compose.yaml for an engine with no bridge and no image registry:
# stand-in images, on the host's network, listening on free ports of its loopback.

x-hegemon: &hegemon
  image: hegemon-stand-in:site
  network_mode: host
  environment:
    HEGEMON_DATABASE_URL: postgres://hegemon:${POSTGRES_PASSWORD}@127.0.0.1:${POSTGRES_PORT:?}/hegemon
    HEGEMON_REDIS_URL: redis://:${REDIS_PASSWORD}@127.0.0.1:${REDIS_PORT:?}/0

services:
  web:
    <<: *hegemon
    build:
      context: ${CHECKOUT:?}
      network: host
      args: {BASE_IMAGE: "hegemon-stand-in:base"}
    command: serve --host 127.0.0.1 --port ${WEB_PORT:?} --workers 0 --no-scheduler
    ports: !reset []
    healthcheck:
      test: curl --fail --silent http://127.0.0.1:${WEB_PORT}/healthz
  scheduler: *hegemon
  worker: *hegemon
  postgres:
    image: hegemon-stand-in:servers
    network_mode: host
    environment: {PGPORT: "${POSTGRES_PORT}"}
  redis:
    image: hegemon-stand-in:servers
    network_mode: host
    command: redis-server --save "" --requirepass ${REDIS_PASSWORD} --bind 127.0.0.1 --port ${REDIS_PORT}
    healthcheck:
      test: redis-cli -p ${REDIS_PORT} ping | grep -q PONG
