# The daemon, a worker and PostgreSQL. Set POSTGRES_PASSWORD, of letters and digits, in deploy/.env.
x-factreply: &factreply
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args:
      TORCH_INDEX: ${TORCH_INDEX:-}
  environment:
    FACTREPLY_DATABASE__URL: postgresql://factreply:${POSTGRES_PASSWORD:?}@database/factreply
    FACTREPLY_DAEMON__LOG_FORMAT: json
  volumes:
    - home:/data
  depends_on:
    database:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 2m

services:
  daemon:
    <<: *factreply
    ports:
      - 127.0.0.1:8642:8642
  worker:
    <<: *factreply
    command: worker
    healthcheck:
      disable: true
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: factreply
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --username factreply
      interval: 5s
    restart: unless-stopped

volumes:
  home:
  database:
