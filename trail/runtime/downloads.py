"""The two things that Trail fetches on first use: PostgreSQL and the embedding model."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from sources.language.embeddings import MODEL_FILES, MODEL_NAME
from trail.runtime.folders import SetupError, cache, locked

POSTGRES_VERSION = 18  # a data folder opens only with the major version that made it


def postgres_binaries() -> Path:
    prefix = cache() / f"postgresql-{POSTGRES_VERSION}"
    complete = prefix / ".complete"
    with locked(cache() / "postgresql.lock"):
        if not complete.exists():
            print("Downloading PostgreSQL with pgvector (once)...", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
            umask = os.umask(0o022)  # under root, another account runs these files
            try:
                asyncio.run(_install_postgres(prefix))
            except Exception as error:
                raise SetupError(
                    f"Could not download PostgreSQL from conda-forge ({error}). "
                    "Set DATABASE_URL to a PostgreSQL server that has pgvector."
                ) from error
            finally:
                os.umask(umask)
            complete.touch()
    return prefix / "bin"


async def _install_postgres(prefix: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    records = await solve(
        ["conda-forge"],
        [f"postgresql {POSTGRES_VERSION}.*", "pgvector"],
        gateway=Gateway(cache_dir=cache() / "conda-index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, target_prefix=prefix, cache_dir=cache() / "conda-packages", show_progress=False)


def embedding_model() -> Path | None:
    """The model's folder, or None when search has to run on words alone."""
    chosen = os.environ.get("TRAIL_EMBEDDING_MODEL", "")
    if chosen == "off":
        return None
    folder = Path(chosen).expanduser() if chosen else cache() / MODEL_NAME.replace("/", "--")
    missing = [name for name in MODEL_FILES if not (folder / name).is_file()]
    if missing and chosen:
        raise SetupError(f"TRAIL_EMBEDDING_MODEL names {folder}, which lacks {' and '.join(missing)}.")
    if missing:
        print("Downloading the embedding model (once)...", file=sys.stderr)
        try:
            _download_model(missing, folder)
        except Exception as error:
            print(
                f"Could not download {MODEL_NAME} ({type(error).__name__}), so search runs on words alone. "
                "Set TRAIL_EMBEDDING_MODEL to a folder that holds the model, or to 'off' to stop trying.",
                file=sys.stderr,
            )
            return None
    return folder


def _download_model(names: list[str], folder: Path) -> None:
    from huggingface_hub import hf_hub_download, utils

    utils.disable_progress_bars()
    utils.logging.set_verbosity_error()
    for name in names:
        hf_hub_download(MODEL_NAME, name, local_dir=folder)
