"""The two things that Trail fetches on first use: PostgreSQL and the embedding model."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from sources.language.embeddings import MODEL_FILES, MODEL_NAME, MODEL_REVISION
from trail.runtime import child
from trail.runtime.folders import SetupError, cache, locked

POSTGRES_VERSION = 18  # a data folder opens only with the major version that made it
RETRY_SECONDS = 60


class WrongChecksum(Exception):
    """What was downloaded is not the file that Trail was built for."""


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
    """Through the environment, so that the web server and the workers use the same one.

    If it cannot be downloaded now, they are told where it will be, and this process goes on trying.
    """
    model = embedding_model()
    if not model and _can_wait_for_model():
        model = _cached_model()
        threading.Thread(target=_keep_trying, daemon=True).start()
    os.environ["TRAIL_EMBEDDING_MODEL"] = str(model or "off")
    return model


def embedding_model() -> Path | None:
    """The model's folder, or None when search has to run on words alone."""
    if cause := _why_no_model():
        print(f"{cause}, so search runs on words alone.", file=sys.stderr)
        return None
    chosen = os.environ.get("TRAIL_EMBEDDING_MODEL", "")
    if chosen and (folder := Path(chosen).expanduser().resolve()) != _cached_model():
        if missing := [name for name in MODEL_FILES if not (folder / name).is_file()]:
            raise SetupError(f"TRAIL_EMBEDDING_MODEL names {folder}, which lacks {' and '.join(missing)}.")
        return folder
    if _unsound_files():
        print("Downloading the embedding model (once)...", file=sys.stderr)
        try:
            _download_model()
        except Exception as error:
            print(
                f"Could not download {MODEL_NAME} ({type(error).__name__}), so search runs on words alone. "
                "Set TRAIL_EMBEDDING_MODEL to a folder that holds the model, or to 'off' to stop trying.",
                file=sys.stderr,
            )
            return None
    return _cached_model()


def _why_no_model() -> str:
    if os.environ.get("TRAIL_EMBEDDING_MODEL") == "off":
        return "TRAIL_EMBEDDING_MODEL is off"
    return "" if find_spec("onnxruntime") else "ONNX Runtime is not installed, as on an Intel Mac or with Python 3.15"


def _can_wait_for_model() -> bool:
    """The other processes load whatever appears in the folder, so no damaged file may be left in it."""
    return not _why_no_model() and not any((_cached_model() / name).exists() for name in _unsound_files())


def _keep_trying() -> None:
    while _unsound_files():
        time.sleep(RETRY_SECONDS)
        with suppress(Exception):  # the first failure was reported
            _download_model()


def _cached_model() -> Path:
    return cache() / MODEL_NAME.replace("/", "--")


def _unsound_files() -> list[str]:
    return [name for name, checksum in MODEL_FILES.items() if _checksum(_cached_model() / name) != checksum]


def _checksum(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _download_model() -> None:
    """A file appears in the model's folder only once it is whole and has the right checksum."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # the client reads it when it is imported
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, utils

    utils.disable_progress_bars()
    utils.logging.set_verbosity_error()
    with locked(cache() / "embedding-model.lock"):
        wanted = {name: _cached_model() / name for name in _unsound_files()}
        for path in wanted.values():
            path.unlink(missing_ok=True)
        scratch = cache() / "embedding-model.partial"
        try:
            for name, path in wanted.items():
                # One plain request first: with no network, a download retries for half a minute before it gives up.
                url = hf_hub_url(MODEL_NAME, name, revision=MODEL_REVISION)
                get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
                fetched = Path(hf_hub_download(MODEL_NAME, name, revision=MODEL_REVISION, local_dir=scratch))
                if _checksum(fetched) != MODEL_FILES[name]:
                    raise WrongChecksum(name)
                path.parent.mkdir(parents=True, exist_ok=True)
                fetched.replace(path)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
