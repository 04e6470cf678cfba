# One machine: PostgreSQL, a web server and workers, with the files in a shared volume. See docs/operating.md.
# POSTGRES_PASSWORD (letters and digits) and Trail's settings go in a file named .env.
x-trail: &trail
  build: .
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgresql://trail:${POSTGRES_PASSWORD:?set it in .env}@database/trail
    TRAIL_SECRET_KEY: ${TRAIL_SECRET_KEY:?set it in .env}
    TRAIL_SIGN_UP: ${TRAIL_SIGN_UP:?set it in .env, to open or closed}
    TRAIL_SMTP_URL: ${TRAIL_SMTP_URL:?set it in .env, to a mail server or to console}
  volumes:
    - files:/var/lib/trail
  depends_on:
    database:
      condition: service_healthy

services:
  database:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 1gb  # Docker's 64 MB is too little for parallel queries and for building an index
    # A failed statement and its details may hold a document's text.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse -c jit=off
    environment:
      POSTGRES_USER: trail
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username trail
      interval: 5s
      retries: 30

  web:
    <<: *trail
    command: web --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 15s
      start_period: 60s

  worker:
    <<: *trail
    command: worker

volumes:
  database:
  files:
