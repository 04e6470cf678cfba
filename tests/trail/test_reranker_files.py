"""The reranker's graph, which Trail makes from the published weights."""

import shutil

import pytest

from sources.language.reranker import RERANKER, WEIGHTS_FILE, Reranker
from trail.runtime import model_files
from trail.runtime.folders import SetupError


@pytest.fixture
def chosen(tmp_path, monkeypatch):
    """A folder that an operator has named, beside an empty cache."""
    folder = tmp_path / "chosen"
    folder.mkdir()
    monkeypatch.setenv("TRAIL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TRAIL_EMBEDDING_MODEL", "")
    monkeypatch.setenv("TRAIL_RERANKER", str(folder))
    return folder


def test_the_graph_gives_the_scores_on_the_models_card(reranker, settings):
    passages = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    ]
    scores = Reranker(settings.RERANKER).scores("How many people live in Berlin?", passages)
    assert scores == pytest.approx([8.607, -4.320], abs=0.3)


def test_a_question_or_a_passage_of_any_length_is_read(reranker, settings):
    long, empty = Reranker(settings.RERANKER).scores("Why? " * 1000, ["Because. " * 1000, ""])
    assert -15 < long < 15 and -15 < empty < 15


def test_a_copy_of_another_machines_folder_is_used_as_it_is(reranker, settings, chosen):
    shutil.copytree(settings.RERANKER, chosen, dirs_exist_ok=True)
    assert model_files.folder_of(RERANKER) == chosen


def test_a_folder_without_the_published_weights_is_an_error(reranker, settings, chosen):
    shutil.copy(settings.RERANKER / "tokenizer.json", chosen)
    with pytest.raises(SetupError, match=r"lacks model\.safetensors"):
        model_files.folder_of(RERANKER)
    (chosen / WEIGHTS_FILE).write_bytes(b"other weights")
    with pytest.raises(SetupError, match=r"whose model\.safetensors is not that of cross-encoder"):
        model_files.folder_of(RERANKER)


@pytest.mark.parametrize("variable", ["TRAIL_RERANKER", "TRAIL_EMBEDDING_MODEL"])
def test_trail_says_what_it_loses_without_the_reranker(monkeypatch, capsys, variable):
    monkeypatch.setenv(variable, "off")
    assert model_files.folder_of(RERANKER) is None
    assert f"{variable} is off, so Trail is sure of fewer answers." in capsys.readouterr().err
