# Put a password of letters and digits in .env first:
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
# Any GISTMILL_* setting can go in that file too.
name: gistmill

x-gistmill: &gistmill
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  env_file:
    - path: .env
      required: false
  environment:
    GISTMILL_DATABASE_URL: postgresql://gistmill:${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}@postgres/gistmill
    GISTMILL_BROKER_URL: redis://redis/0
  volumes:
    - data:/data
    - models:/models
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-worker: &worker
  <<: *gistmill
  healthcheck:
    test: [CMD, pgrep, -f, gistmill worker]
    interval: 30s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: gistmill
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=gistmill]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # Messages only wake workers, so nothing here needs to be kept.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

  migrate:
    <<: *gistmill
    command: [gistmill, migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  api:
    <<: *gistmill
    command: [gistmill, serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${PUBLISH:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 20s

  quick-worker:
    <<: *worker
    command: [gistmill, worker, --queues, "quick,webhooks"]

  slow-worker:
    <<: *worker
    command: [gistmill, worker, --queues, slow]

  # A server for `written`. Add GISTMILL_LLM_URL=http://llm:8080/v1 to .env, and start it with:
  #   docker compose --profile llm up --detach
  llm:
    profiles: [llm]
    image: ghcr.io/ggml-org/llama.cpp:server
    restart: unless-stopped
    environment:
      LLAMA_ARG_HF_REPO: ibm-granite/granite-4.0-micro-GGUF:Q4_K_M
      LLAMA_ARG_HOST: 0.0.0.0
      LLAMA_ARG_PORT: "8080"
      LLAMA_ARG_N_PARALLEL: "2"
      LLAMA_ARG_CTX_SIZE: "8192"
      LLAMA_CACHE: /models
    volumes:
      - llm:/models
    healthcheck:
      test: [CMD, curl, --fail, "http://127.0.0.1:8080/health"]
      start_period: 10m

volumes:
  data:
  llm:
  models:
  postgres:
