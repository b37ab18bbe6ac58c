# Triagem on PostgreSQL and Redis. Put POSTGRES_PASSWORD (letters and digits) and any other settings in .env:
#   docker compose up --build --detach
#   docker compose exec web triagem user first
x-triagem: &triagem
  build: .
  restart: unless-stopped
  init: true
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: [{path: .env, required: false}]
  environment:
    DATABASE_URL: postgres://triagem:${POSTGRES_PASSWORD:?}@postgres/triagem
    REDIS_URL: redis://redis/0
    TRIAGEM_URL: ${TRIAGEM_URL:-http://localhost:8000}
    # A proxy on the host arrives from the gateway of the network below.
    TRIAGEM_PROXIES: ${TRIAGEM_PROXIES:-172.29.87.1}
  volumes: [data:/data]
  logging: &logging {driver: local}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *triagem
    command: serve --host 0.0.0.0 --no-workers ${TRIAGEM_SERVE_OPTIONS:-}
    ports: ["${TRIAGEM_BIND:-127.0.0.1}:8000:8000"]
    cpu_shares: 8192
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 2m
  worker:
    <<: *triagem
    command: worker --queues ${TRIAGEM_QUEUES:-read classify train}
  gpu-worker:
    <<: *triagem
    # In .env: COMPOSE_PROFILES=gpu, and TRIAGEM_QUEUES=read so that the other worker leaves it these queues.
    profiles: [gpu]
    command: worker --queues classify train
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]
  scheduler:
    <<: *triagem
    command: scheduler
  postgres:
    image: postgres:17
    restart: unless-stopped
    # Or it would log each statement that fails, with the petition in it.
    command: -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: triagem
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql/data]
    shm_size: 256m
    cpu_shares: 8192
    logging: *logging
    healthcheck: {test: pg_isready --host 127.0.0.1 --username triagem, interval: 2s, retries: 30}
  redis:
    image: redis:7
    restart: unless-stopped
    # Its messages only wake workers, so none needs keeping.
    command: [redis-server, --save, ""]
    logging: *logging

networks:
  default:
    ipam: {config: [{subnet: 172.29.87.0/24, gateway: 172.29.87.1}]}

volumes:
  data:
  postgres:
