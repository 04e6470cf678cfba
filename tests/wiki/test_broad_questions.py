import pytest

from wiki.answers.articles import subjects_of


@pytest.mark.parametrize(
    "question",
    [
        "What do we say about backups?",
        "what's our policy on backups",
        "Please summarise the rules for backups.",
        "Tell me about backups",
        "What are our backups requirements?",
        "backups",
    ],
)
def test_a_broad_question_names_its_subject(question):
    assert "backups" in subjects_of(question)


@pytest.mark.parametrize(
    "question",
    [
        "How long do we keep backups?",
        "What are backups?",
        "Who is responsible for backups?",
        "What do we say about backups of laptops?",
        "What did we say about backups in 2020?",
        "Do we have backups?",
    ],
)
def test_a_specific_question_does_not(question):
    assert "backups" not in subjects_of(question)
