import os
import shutil
import subprocess
import tempfile
from email.message import EmailMessage
from pathlib import Path

import pptx
import pytest

from sources.document import Unreadable
from sources.readers import libreoffice, read
from sources.readers.sandbox import Sandbox
from tests.sources.readers.compound_files import compound_file
from tests.sources.readers.helpers import cited, texts
from tests.sources.readers.test_coverage import compiled

POLICY = Path(__file__).with_name("cold_store.fodt")
IS_REQUIRED = bool(os.environ.get("TRAIL_REQUIRE_LIBREOFFICE"))
needs_writer = pytest.mark.skipif(
    not (IS_REQUIRED or libreoffice.converts_to("docx")), reason="LibreOffice Writer is not installed"
)
needs_impress = pytest.mark.skipif(
    not (IS_REQUIRED or libreoffice.converts_to("pptx")), reason="LibreOffice Impress is not installed"
)


@pytest.fixture(scope="module")
def save_as(tmp_path_factory):
    folder = tmp_path_factory.mktemp("converted")

    def convert(path, extension):
        command = [shutil.which("soffice"), f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
        subprocess.run([*command, "--convert-to", extension, "--outdir", folder, path], check=True, capture_output=True)
        return (folder / f"{path.stem}.{extension}").read_bytes()

    return convert


@pytest.fixture
def sandbox():
    yield (made := Sandbox())
    made.stop()


def claims(name, data):
    title, _, found = compiled(name, data)
    return title, [(claim.text, claim.context, claim.section, claim.clause) for claim in found.statements]


@pytest.mark.parametrize(("stream", "newer"), [("WordDocument", "docx"), ("PowerPoint Document", "pptx")])
def test_without_libreoffice_the_error_says_what_to_install(monkeypatch, stream, newer):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Unreadable, match=rf"Install LibreOffice.*save the file as \.{newer}"):
        read("a", compound_file({stream: bytes(100), "ObjectPool": {"Workbook": b"inside"}}))


def test_a_password_is_named_without_converting():
    with pytest.raises(Unreadable, match="password"):
        read("a.doc", compound_file({"WordDocument": bytes(11) + b"\x01"}))


@pytest.mark.slow
@needs_writer
@pytest.mark.parametrize("extension", ["docx", "odt", "rtf", "html", "pdf", "doc"])
def test_a_document_gives_the_same_claims_however_it_is_saved(save_as, extension):
    assert claims(f"a.{extension}", save_as(POLICY, extension)) == claims("a.fodt", POLICY.read_bytes())


@pytest.mark.slow
@needs_writer
def test_a_confined_reader_converts_an_attachment_and_leaves_nothing_behind(save_as, sandbox, tmp_path, monkeypatch):
    (message := EmailMessage()).set_content("See this.")
    message.add_attachment(save_as(POLICY, "doc"), "application", "msword", filename="policy.doc")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert cited(sandbox.read("a.eml", message.as_bytes()), "50 µg") == "policy.doc, paragraph 4"
    assert sandbox.process is None and not list(tmp_path.iterdir())


@pytest.mark.slow
@needs_impress
@pytest.mark.parametrize("extension", ["ppt", "odp"])
def test_older_and_open_slides_are_read(save_as, sandbox, tmp_path, extension):
    slide = (deck := pptx.Presentation()).slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Fees", "Parking costs £6."
    deck.save(tmp_path / "fees.pptx")
    assert texts(sandbox.read("a", save_as(tmp_path / "fees.pptx", extension))) == ["Fees", "Parking costs £6."]


@pytest.mark.slow
@needs_writer
def test_a_damaged_file_is_refused(sandbox):
    with pytest.raises(Unreadable, match="damaged"):
        sandbox.read("a.doc", compound_file({"WordDocument": b"Not what Word writes. ".lower() * 300}))
