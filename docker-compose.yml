# A cluster on one machine. docs/deployment.md says how to set the three secrets; none has a default.
name: handfont

x-settings: &settings
  HANDFONT_DATABASE_URL: postgresql://handfont@postgres:5432/handfont
  PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
  HANDFONT_BROKER_URL: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}@redis:6379/0
  HANDFONT_STORAGE_URL: ${HANDFONT_STORAGE_URL:-/storage}
  # Passed on only where they are set.
  HANDFONT_RETENTION_DAYS:
  AWS_ACCESS_KEY_ID:
  AWS_SECRET_ACCESS_KEY:
  AWS_REGION:
  AWS_ENDPOINT_URL:
  AWS_ALLOW_HTTP:

x-handfont: &handfont
  build:
    context: .
    dockerfile: docker/Dockerfile
  user: "10001"
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["storage:/storage"]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-worker: &worker
  <<: *handfont
  command: [handfont, worker]
  environment: *settings
  healthcheck:
    test: [CMD-SHELL, 'find "$$HANDFONT_DATA/healthy" -mmin -1 | grep -q .']
    interval: 15s
    start_period: 30s

services:
  api:
    <<: *handfont
    command: [handfont, serve]
    environment:
      <<: *settings
      HANDFONT_HOST: 0.0.0.0
      HANDFONT_PORT: 8000
      HANDFONT_OPERATOR_KEY: ${HANDFONT_OPERATOR_KEY:?set HANDFONT_OPERATOR_KEY in .env}
      HANDFONT_OPEN:
      HANDFONT_PUBLIC_HOSTS:
      FORWARDED_ALLOW_IPS:
    ports: ["${PUBLISH:-127.0.0.1:8000}:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - >-
          import http.client, os; api = http.client.HTTPConnection('127.0.0.1', int(os.environ['HANDFONT_PORT']));
          api.request('GET', '/readyz'); raise SystemExit(api.getresponse().status != 200)
      interval: 15s
      start_period: 30s

  worker: *worker

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    build:
      context: .
      dockerfile: docker/Dockerfile
      args:
        TORCH_INDEX: https://pypi.org/simple
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  postgres:
    image: postgres:15-bookworm
    user: postgres
    restart: unless-stopped
    environment:
      POSTGRES_USER: handfont
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, handfont]
      interval: 5s
      start_period: 30s

  # It holds only the ids of waiting jobs, which are sent again if it loses them, so it saves nothing.
  redis:
    image: redis:7-bookworm
    user: redis
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

volumes:
  database:
  storage:
