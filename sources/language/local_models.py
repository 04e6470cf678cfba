"""What the two small models that run inside Trail have in common: how they are pinned, and how they are loaded."""

import logging
import math
import os
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

THREADS = min(8, os.cpu_count() or 1)
RELOAD_SECONDS = 60
VOCABULARY_FILE = "tokenizer.json"

Loaded = TypeVar("Loaded")
_failed_at: dict[tuple[object, Path], float] = {}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LocalModel:
    role: str
    name: str  # on the Hugging Face hub
    revision: str
    checksums: Mapping[str, str]  # the SHA-256 of each file that is downloaded
    graph: str  # the file that ONNX Runtime runs
    variable: str  # names its folder, or is "off"
    loss: str  # what follows when it is missing

    def is_in(self, folder: Path) -> bool:
        return (folder / self.graph).is_file() and (folder / VOCABULARY_FILE).is_file()

    def if_loadable(self, load: Callable[[Path], Loaded], folder: Path | None) -> Loaded | None:
        """None while the model is off, not yet downloaded or unusable. No upload or question may fail for that."""
        if not folder or time.monotonic() < _failed_at.get((load, folder), -math.inf) + RELOAD_SECONDS:
            return None
        try:
            return load(folder) if self.is_in(folder) else None
        except Exception as error:  # each of the libraries has errors of its own
            _failed_at[load, folder] = time.monotonic()
            log.warning("The %s in %s cannot be loaded, so %s: %s", self.role, folder, self.loss, error)
            return None


def session_of(graph: Path) -> Any:
    """A session that runs each text on the thread that brings it."""
    # ONNX Runtime reports to Microsoft from the moment that it is imported, unless this is set by then.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


def tokenizer_of(folder: Path, max_tokens: int) -> Any:
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(folder / VOCABULARY_FILE)
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_tokens)
    return tokenizer.compile()
