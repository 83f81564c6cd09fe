# Earmark on one host, behind HTTPS. docs/deploying.md says what to put in .env.
name: earmark

x-earmark: &earmark
  build:
    context: ..
    args:
      EXTRAS: ${EXTRAS:-models,services}
  env_file: .env
  environment:
    PUBLIC_URL: https://${DOMAIN:?Set DOMAIN in deploy/.env}
    DATABASE_URL: postgresql://earmark:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}@postgres/earmark
    BROKER_URL: redis://redis:6379/0
  volumes:
    - data:/data
    - backups:/backups
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started
  init: true
  restart: unless-stopped
  stop_grace_period: 45s

services:
  proxy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

  web:
    <<: *earmark
    command: [serve, --host, 0.0.0.0, --no-training]

  trainer:
    <<: *earmark
    command: [worker, --lanes, training]
    healthcheck:
      disable: true
    # For an NVIDIA GPU:
    # gpus: all

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: earmark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      # By TCP, since the server that sets up a new database answers on its socket too.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, earmark]
      interval: 2s
      retries: 60
    restart: unless-stopped

  redis:
    image: redis:7
    # Its messages only wake workers, so none needs saving.
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes:
  backups:
  certificates:
  data:
  database:
