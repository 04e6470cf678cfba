"""The embedding model, from a stand-in for the Hugging Face hub."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from sources.digests import sha256
from sources.language.embeddings import EMBEDDER
from tests.trail.test_setup import python

DOWNLOAD = "from trail.runtime.model_files import EMBEDDER, folder_of; print(folder_of(EMBEDDER))"


@pytest.fixture
def hub(embeddings, settings, tmp_path):
    files = {name: (settings.EMBEDDING_MODEL / name).read_bytes() for name in EMBEDDER.checksums}
    hub = SimpleNamespace(files=files, refusals=0, requests=0, folder=tmp_path / EMBEDDER.name.replace("/", "--"))

    class Files(BaseHTTPRequestHandler):
        def do_GET(self):
            hub.requests += 1
            content = hub.files.get(self.path.partition(f"/resolve/{EMBEDDER.revision}/")[2])
            if content is None or hub.requests <= hub.refusals:
                self.send_error(403)
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("ETag", sha256(content))
            self.send_header("X-Repo-Commit", EMBEDDER.revision)
            self.end_headers()
            self.wfile.write(content if self.command == "GET" else b"")

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        places = {"TRAIL_CACHE": str(tmp_path), "HF_HOME": str(tmp_path / "hf"), "HF_ENDPOINT": url}
        hub.run = lambda code: python(code, TRAIL_EMBEDDING_MODEL="", no_proxy="127.0.0.1", **places)
        yield hub
        server.shutdown()


def checksums(folder):
    return {name: sha256((folder / name).read_bytes()) for name in EMBEDDER.checksums if (folder / name).exists()}


def test_a_damaged_file_is_never_used_whether_it_is_served_or_cached(hub):
    sound, hub.files["tokenizer.json"] = hub.files["tokenizer.json"], b"{}"
    done = hub.run(DOWNLOAD)
    assert done.stdout == "None\n" and "WrongChecksum" in done.stderr
    assert "tokenizer.json" not in checksums(hub.folder)

    hub.files["tokenizer.json"] = sound
    (hub.folder / "tokenizer.json").write_bytes(sound[:100])
    assert hub.run(DOWNLOAD).stdout == f"{hub.folder}\n" and checksums(hub.folder) == EMBEDDER.checksums


def test_a_process_that_started_without_the_model_gets_it_later_and_reports_to_nobody(hub):
    hub.refusals = 2
    done = hub.run("""
import os, sys, time
from sources.language.embeddings import EMBEDDER, embedder
from trail.runtime import model_files

def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"))

os.environ.pop("ORT_DISABLE_TELEMETRY", None)
os.environ.pop("HF_HUB_DISABLE_TELEMETRY", None)
sys.addaudithook(watch)
model_files.RETRY_SECONDS = 0.05
folder = model_files.share(EMBEDDER)
while not EMBEDDER.if_loadable(embedder, folder):
    time.sleep(0.05)
print(sys.modules["huggingface_hub"].constants.HF_HUB_DISABLE_TELEMETRY)
""")
    assert "words alone" in done.stderr and done.stdout == "1\nTrue\n"


def test_without_onnx_runtime_nothing_is_downloaded_and_the_cause_is_given(hub):
    done = hub.run(f"import sys; sys.modules['onnxruntime'] = None; {DOWNLOAD}")
    assert done.stdout == "None\n" and "ONNX Runtime is not installed" in done.stderr and not hub.requests
