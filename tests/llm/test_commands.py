import json

import pytest

from tenants.errors import Refusal
from tests.llm.clinic import GUIDE
from trail.cli.estimate import print_estimate
from trail.cli.evaluate import print_scores
from trail.evaluation import cases_in

QUESTIONS = """Question;Answer;Source
How many beds has the ward?;forty-two beds|42;guide.md
When does the ward open?;19am;
Is parking free?;unless the barrier is down;other.md
Who wrote Hamlet?;;
"""


def scored(team, tmp_path, capsys, **options):
    (tmp_path / "questions.csv").write_bytes(QUESTIONS.replace("\n", "\r\n").encode("utf-8-sig"))
    print_scores(team.tenant, tmp_path / "questions.csv", as_json=True, **options)
    return json.loads(capsys.readouterr().out)


def test_eval_scores_accuracy_citations_and_tokens_and_leaves_no_answers(team, model, tmp_path, capsys):
    team.upload("guide.md", GUIDE)
    model.script["answer"] = lambda call: "NONE" if "Hamlet" in call.data["question"] else None
    result = scored(team, tmp_path, capsys, built_in=False)
    marks = [(found["is_right"], found["is_cited"]) for found in result["results"]]
    assert marks == [(True, True), (False, False), (True, False), (True, None)]
    assert (result["accuracy"], result["written"] > 0) == (0.75, True)
    assert result["tokens"] == sum(line["tokens"] for line in team.get("model/usage/")["by_question"]) > 0
    assert scored(team, tmp_path, capsys, built_in=True)["written"] == 0
    team.upload("guide.md", "# Visitor guide\n\nAll is changed.")
    assert team.all("answers/overtaken/") == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no questions"),
        ("question\nWhy?", "question 1 needs"),
        ("question,answer\nWhy, then?,So", "more cells"),
        ('{"question": "Why?", "answer": "So"}\n{"question"', "cannot be read"),
        ('[{"question": "Why?", "answer": 3, "valid_on": "soon"}]', "Enter a date"),
    ],
)
def test_a_faulty_file_of_questions_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "q").write_text(content)
    with pytest.raises(Refusal, match=cause):
        cases_in(tmp_path / "q")


def test_an_estimate_reads_the_files_and_sends_nothing(team, model, tmp_path, capsys):
    team.call("patch", "model/", monthly_budget=1000)
    (tmp_path / "long.md").write_text(GUIDE * 100)
    (tmp_path / "blank.txt").write_text("")
    print_estimate(team.tenant, [tmp_path])
    printed = capsys.readouterr()
    assert "for 1 file" in printed.out and "would pause" in printed.out and "blank.txt" in printed.err
    assert model.calls == [] and team.all("sources/") == []
