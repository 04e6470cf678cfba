FROM python:3.12-slim-trixie AS build
RUN pip install --no-cache-dir "uv>=0.13,<0.14"
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/opt/trail UV_LINK_MODE=copy UV_PYTHON_DOWNLOADS=never
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --no-install-project
COPY . .
RUN uv sync --locked --no-dev --no-editable

FROM python:3.12-slim-trixie
# Tesseract reads scanned pages.
RUN apt-get update && apt-get install -y --no-install-recommends tesseract-ocr && rm -rf /var/lib/apt/lists/*
RUN useradd --system --uid 10001 --create-home trail && install -d -o trail /var/lib/trail /var/cache/trail
COPY --from=build /opt/trail /opt/trail
ENV PATH=/opt/trail/bin:$PATH TRAIL_HOME=/var/lib/trail TRAIL_CACHE=/var/cache/trail PYTHONUNBUFFERED=1
USER trail
# Fetched now, so that a container needs no network to start. PostgreSQL's programs also make and restore backups.
RUN python -c "from trail.runtime import downloads, model_files, startup; downloads.postgres_binaries(); \
    assert model_files.folder_of(startup.EMBEDDER) and model_files.folder_of(startup.RERANKER)"
VOLUME /var/lib/trail
EXPOSE 8000
ENTRYPOINT ["trail"]
CMD ["serve", "--host", "0.0.0.0"]
