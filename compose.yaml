# Triagem on PostgreSQL and Redis. Set POSTGRES_PASSWORD (letters and digits), then: docker compose up
x-triagem: &triagem
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://triagem:${POSTGRES_PASSWORD:?}@postgres/triagem
    REDIS_URL: redis://redis/0
  volumes: [data:/data]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *triagem
    command: serve --host 0.0.0.0 --no-workers
    hostname: localhost
    ports: ["127.0.0.1:8000:8000"]
  worker:
    <<: *triagem
    command: worker
  scheduler:
    <<: *triagem
    command: scheduler
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: triagem
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck: {test: pg_isready --host 127.0.0.1 --username triagem, interval: 2s, retries: 30}
  redis:
    image: redis:7
    restart: unless-stopped

volumes:
  data:
  postgres:
