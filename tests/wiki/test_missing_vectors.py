"""Text that was compiled without the embedding model is answered by words alone, until its vectors are filled in."""

import pytest

from curation.rebuild.tasks import start_due_rebuilds
from sources import vectors
from sources.language import embeddings as model_files
from sources.models import Embedding
from trail.cli.verify import print_verdict
from wiki.store.reindexing import count_missing_vectors, queue_if_due, take_a_turn

PARKING = "# Parking\n\nStaff parking costs $4 a day.\n\nThe pharmacy opens at nine.\n"
COST, BY_MEANING = "What does staff parking cost?", "When does the chemist open?"


@pytest.fixture
def upload_without_model(team, embeddings, settings):
    def upload(name, text, **fields):
        model, settings.EMBEDDING_MODEL = settings.EMBEDDING_MODEL, None
        source = team.upload(name, text, **fields)
        settings.EMBEDDING_MODEL = model
        return source

    return upload


def answer_before_any_job(team, question):
    reply = team.send("post", "ask/", question=question).json()
    return reply["mode"], reply["answer"], [claim["text"] for claim in reply["evidence"]]


def missing(team):
    with team.scope():
        return count_missing_vectors()


@pytest.mark.parametrize("compile", [True, False])
def test_a_question_is_answered_as_with_no_model_and_has_the_vectors_filled_in(
    team, upload_without_model, settings, compile
):
    team.upload("bikes.md", "# Bikes\n\nBike parking for visitors is behind the staff canteen.\n")
    upload_without_model("parking.md", PARKING, compile=compile)
    meanwhile = answer_before_any_job(team, COST)
    assert "$4" in meanwhile[1] and missing(team) == 2
    assert team.get("search/", q="staff parking")["results"]
    team.work()
    assert missing(team) == 0
    settings.EMBEDDING_MODEL = None
    assert answer_before_any_job(team, COST) == meanwhile


def test_verify_counts_them_and_the_schedule_fills_them_a_batch_at_a_time(
    team, upload_without_model, monkeypatch, capsys
):
    monkeypatch.delenv("TRAIL_EMBEDDING_MODEL", raising=False)
    monkeypatch.setattr(vectors, "BATCH", 1)
    upload_without_model("parking.md", PARKING)
    upload_without_model("roof.md", "The roof is locked at night.", compile=False)
    assert print_verdict(team.tenant) and "Missing: 3 vectors." in capsys.readouterr().out
    start_due_rebuilds()
    start_due_rebuilds()
    assert team.get("status/")["active_jobs"] == 1
    team.work()
    assert print_verdict(team.tenant) and "Missing" not in capsys.readouterr().out
    assert "pharmacy" in team.get("search/", q=BY_MEANING)["results"][0]["text"]


def test_text_that_is_erased_while_it_is_embedded_gets_no_vector(team, upload_without_model, monkeypatch):
    source, model = upload_without_model("parking.md", PARKING), vectors.usable_model()
    embed = model.embed

    def erase_and_embed(texts):
        team.post(f"sources/{source['id']}/erase/", confirm="parking.md")
        return embed(texts)

    monkeypatch.setattr(model, "embed", erase_and_embed)
    take_a_turn(team.tenant.pk)
    with team.scope():
        assert not Embedding.objects.exists() and count_missing_vectors() == 0


def test_a_model_that_cannot_be_loaded_fails_nothing_and_is_used_once_it_can(
    team, embeddings, settings, tmp_path, monkeypatch
):
    sound, settings.EMBEDDING_MODEL = settings.EMBEDDING_MODEL, tmp_path
    (tmp_path / "onnx").mkdir()
    for name in model_files.EMBEDDER.checksums:
        (tmp_path / name).write_bytes((sound / name).read_bytes()[:1_000_000])
    assert team.upload("parking.md", PARKING)["status"] == "compiled"
    assert "$4" in team.ask(COST)["answer"]
    with team.scope():
        queue_if_due()
    team.work()
    assert missing(team) == 2

    for name in model_files.EMBEDDER.checksums:
        (tmp_path / name).write_bytes((sound / name).read_bytes())
    monkeypatch.setattr("sources.language.local_models.RELOAD_SECONDS", 0)
    assert "$4" in team.ask(COST)["answer"] and missing(team) == 0
