# A whole site on one Linux machine. In this folder:
#
#   ./make-env && docker compose up --build --detach --wait
#
# Every HEGEMON_* setting may go in .env. See docs/operators.md.
name: hegemon

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file # the engine's own default may be one that has no such limit
    options: {max-size: 10m, max-file: "5"}

x-hegemon: &hegemon
  <<: *service
  image: ${COMPOSE_PROJECT_NAME}-site
  pull_policy: never
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  env_file: [{path: .env, required: false}] # or its absence would hide the advice below
  environment:
    HEGEMON_SECRET_KEY: ${HEGEMON_SECRET_KEY:?run ./make-env to make the secrets}
    HEGEMON_DATABASE_URL: postgres://hegemon:${POSTGRES_PASSWORD:?run ./make-env to make the secrets}@postgres/hegemon
    HEGEMON_REDIS_URL: redis://:${REDIS_PASSWORD:?run ./make-env to make the secrets}@redis/0
    HEGEMON_SANDBOX: docker
    HEGEMON_HEARTBEAT_FILE: /tmp/heartbeat
  volumes: ["data:/data"]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-checks: &checks
  interval: 10s
  timeout: 10s
  retries: 3
  start_period: 2m

x-heartbeat: &heartbeat
  <<: *checks
  test: find /tmp/heartbeat -newermt '30 seconds ago' | grep -q .

services:
  web:
    <<: *hegemon
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: serve --host 0.0.0.0 --workers 0 --no-scheduler
    ports: ["${WEB_ADDRESS:-127.0.0.1:8000}:8000"]
    healthcheck:
      <<: *checks
      test: curl --fail --silent http://127.0.0.1:8000/healthz

  scheduler:
    <<: *hegemon
    command: scheduler
    healthcheck: *heartbeat

  # Bots run beside it, in containers of the host's engine. No other service gets the socket.
  worker:
    <<: *hegemon
    command: worker
    volumes:
      - data:/data
      - ${DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock
    group_add: ["${DOCKER_GID:?run ./make-env to find the group of the Docker socket}"]
    stop_grace_period: 2m # for the matches under way
    healthcheck:
      <<: *heartbeat
      start_period: 15m # the first start builds the image for Python bots

  postgres:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_USER: hegemon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run ./make-env to make the secrets}
    volumes: ["database:/var/lib/postgresql/data"]
    shm_size: 256m
    healthcheck:
      <<: *checks
      test: pg_isready --quiet --host 127.0.0.1 --username hegemon

  # It carries only hints, which the scheduler sends again, so it keeps nothing on disk.
  redis:
    <<: *service
    image: redis:8
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?run ./make-env to make the secrets}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run ./make-env to make the secrets}
    healthcheck:
      <<: *checks
      test: redis-cli ping | grep -q PONG

volumes:
  data:
  database:
