"""The two things that Trail fetches on first use: PostgreSQL and the embedding model."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from sources.language.embeddings import MODEL_FILES, MODEL_NAME
from trail.runtime import child
from trail.runtime.folders import SetupError, cache, locked

POSTGRES_VERSION = 18  # a data folder opens only with the major version that made it


def postgres_binaries() -> Path:
    prefix = cache() / f"postgresql-{POSTGRES_VERSION}"
    complete = prefix / ".complete"
    if complete.exists():  # a full cache may be read-only
        return prefix / "bin"
    with locked(cache() / "postgresql.lock"):
        if not complete.exists():
            print("Downloading PostgreSQL with pgvector (once)...", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
            _install_postgres(prefix)
            complete.touch()
    return prefix / "bin"


def _install_postgres(prefix: Path) -> None:
    arguments = ["trail.runtime.conda", str(prefix), str(cache()), f"postgresql {POSTGRES_VERSION}.*", "pgvector"]
    # Under root, another account runs these files, whatever the umask.
    with child.spawn(arguments, stderr=subprocess.PIPE, umask=0o022) as installer:
        assert installer.stderr
        cause = installer.stderr.read().decode(errors="replace").strip()
        if installer.wait():
            raise SetupError(
                f"Could not download PostgreSQL from conda-forge: {cause}\n"
                "Check the network and HTTPS_PROXY, or set DATABASE_URL to a PostgreSQL server that has pgvector."
            )


def share_embedding_model() -> Path | None:
    """Through the environment, so that the web server and the workers use the same one."""
    model = embedding_model()
    os.environ["TRAIL_EMBEDDING_MODEL"] = str(model or "off")
    return model


def embedding_model() -> Path | None:
    """The model's folder, or None when search has to run on words alone."""
    chosen = os.environ.get("TRAIL_EMBEDDING_MODEL", "")
    if chosen == "off":
        print("TRAIL_EMBEDDING_MODEL is off, so search runs on words alone.", file=sys.stderr)
        return None
    folder = Path(chosen).expanduser().resolve() if chosen else cache() / MODEL_NAME.replace("/", "--")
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
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, utils

    utils.disable_progress_bars()
    utils.logging.set_verbosity_error()
    # One plain request first: with no network, a download retries for half a minute before it gives up.
    get_hf_file_metadata(hf_hub_url(MODEL_NAME, names[0]), timeout=constants.HF_HUB_ETAG_TIMEOUT)
    for name in names:
        hf_hub_download(MODEL_NAME, name, local_dir=folder)
