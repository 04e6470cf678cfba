"""The files of the embedding model and the reranker: downloaded on first use, or in a folder of the operator's."""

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

from sources.language.embeddings import EMBEDDER
from sources.language.local_models import VOCABULARY_FILE, LocalModel
from sources.language.reranker import WEIGHTS_FILE
from trail.runtime import child
from trail.runtime.folders import SetupError, cache, locked

RETRY_SECONDS = 60


class WrongChecksum(Exception):
    """What was downloaded is not the file that Trail was built for."""


def share(model: LocalModel) -> Path | None:
    """Through the environment, so that the web server and the workers use the same one.

    If it cannot be downloaded now, they are told where it will be, and this process goes on trying.
    """
    folder = folder_of(model)
    if not folder and _can_wait_for(model):
        folder = _cached(model)
        threading.Thread(target=_keep_trying, args=[model], daemon=True).start()
    os.environ[model.variable] = str(folder or "off")
    return folder


def folder_of(model: LocalModel) -> Path | None:
    """The folder from which the model can be loaded, or None when Trail has to do without it."""
    if cause := _why_not(model):
        print(f"{cause}, so {model.loss}.", file=sys.stderr)
        return None
    chosen = os.environ.get(model.variable, "")
    if chosen and (folder := Path(chosen).expanduser().resolve()) != _cached(model):
        return _from_operators_folder(model, folder)
    if _unsound_files(model):
        print(f"Downloading the {model.role} (once)...", file=sys.stderr)
        try:
            _install(model)
        except Exception as error:
            print(
                f"Could not download {model.name} ({type(error).__name__}), so {model.loss}. "
                f"Set {model.variable} to a folder that holds the model, or to 'off' to stop trying.",
                file=sys.stderr,
            )
            return None
    return _cached(model)


def _from_operators_folder(model: LocalModel, folder: Path) -> Path:
    """The folder may be read-only, so a graph that has to be made from its weights goes to the cache."""
    if model.is_in(folder):
        return folder
    if missing := [name for name in model.checksums if not (folder / name).is_file()]:
        raise SetupError(f"{model.variable} names {folder}, which lacks {' and '.join(missing)}.")
    try:
        if _unsound_files(model):
            _install(model, folder)
    except WrongChecksum as wrong:
        raise SetupError(f"{model.variable} names {folder}, whose {wrong} is not that of {model.name}.") from wrong
    return _cached(model)


def _why_not(model: LocalModel) -> str:
    # Without the embedding model, no question is read for its meaning.
    for variable in (model.variable, EMBEDDER.variable):
        if os.environ.get(variable) == "off":
            return f"{variable} is off"
    return "" if find_spec("onnxruntime") else "ONNX Runtime is not installed, as on an Intel Mac or with Python 3.15"


def _can_wait_for(model: LocalModel) -> bool:
    """The other processes load whatever appears in the folder, so no damaged file may be left in it."""
    return not _why_not(model) and not any((_cached(model) / name).exists() for name in _unsound_files(model))


def _keep_trying(model: LocalModel) -> None:
    while _unsound_files(model):
        time.sleep(RETRY_SECONDS)
        with suppress(Exception):  # the first failure was reported
            _install(model)


def _cached(model: LocalModel) -> Path:
    return cache() / model.name.replace("/", "--")


def _unsound_files(model: LocalModel) -> list[str]:
    return [name for name in (VOCABULARY_FILE, model.graph) if not _is_sound(model, name)]


def _is_sound(model: LocalModel, name: str) -> bool:
    with suppress(OSError):
        return _checksum(_cached(model) / name) == (model.checksums.get(name) or _record_of_graph(model).read_text())
    return False


def _record_of_graph(model: LocalModel) -> Path:
    """A graph that is made here has no published checksum, so it is kept beside it."""
    return _cached(model) / f"{model.graph}.sha256"


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _install(model: LocalModel, origin: Path | None = None) -> None:
    """From a folder, or else from the hub. A file appears in the cache only once it is whole and has been checked."""
    with locked(cache() / "models.lock"):
        wanted = {name: _cached(model) / name for name in _unsound_files(model)}
        for path in wanted.values():
            path.unlink(missing_ok=True)
        scratch = cache() / "models.partial"
        try:
            for name, path in wanted.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                if name in model.checksums:
                    ready = _fetch(model, name, origin, scratch)
                else:
                    ready = _make_graph(_fetch(model, WEIGHTS_FILE, origin, scratch))
                    _record_of_graph(model).write_text(_checksum(ready))
                ready.replace(path)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _fetch(model: LocalModel, name: str, origin: Path | None, scratch: Path) -> Path:
    scratch.mkdir(exist_ok=True)
    fetched = shutil.copyfile(origin / name, scratch / name) if origin else _download(model, name, scratch)
    if _checksum(fetched) != model.checksums[name]:
        raise WrongChecksum(name)
    return fetched


def _download(model: LocalModel, name: str, scratch: Path) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # the client reads it when it is imported
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, utils

    utils.disable_progress_bars()
    utils.logging.set_verbosity_error()
    # One plain request first: with no network, a download retries for half a minute before it gives up.
    get_hf_file_metadata(hf_hub_url(model.name, name, revision=model.revision), timeout=constants.HF_HUB_ETAG_TIMEOUT)
    return Path(hf_hub_download(model.name, name, revision=model.revision, local_dir=scratch))


def _make_graph(weights: Path) -> Path:
    graph = weights.with_suffix(".onnx")
    with child.spawn(["trail.runtime.reranker_graph", str(weights), str(graph)], stderr=subprocess.PIPE) as maker:
        assert maker.stderr
        cause = maker.stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
        if maker.wait():
            raise SetupError(f"Could not convert the reranker's weights: {cause}")
    return graph
