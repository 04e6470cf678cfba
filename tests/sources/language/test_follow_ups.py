import pytest

from sources.language.follow_ups import standing_alone

LEAVE = "How much military leave do reservists get?"


@pytest.mark.parametrize(
    "earlier, follow_up, whole",
    [
        (LEAVE, "And how much of it can I carry over?", "How much of military leave can I carry over?"),
        (LEAVE, "How much can I carry over?", "How much can I carry over (military leave)?"),
        (LEAVE, "What about annual leave?", "How much annual leave do reservists get?"),
        (LEAVE, "Do they need approval?", "Do reservists need approval?"),
        (LEAVE, "Who approves that?", "Who approves military leave?"),
        (LEAVE, "Does that apply to contractors?", "Does military leave apply to contractors?"),
        ("How long do we keep backups?", "Are they encrypted?", "Are backups encrypted?"),
        ("How long do we keep backups?", "And audit logs?", "How long do we keep audit logs?"),
        ("When do passwords expire?", "And for admins?", "When do passwords expire for admins?"),
        ("When do passwords expire?", "What is their minimum length?", "What is passwords' minimum length?"),
        ("What floor is the Washington office on?", "And Chicago?", "What floor is the Chicago office on?"),
        ("What was the budget in 2023?", "And in 2024?", "What was the budget in 2024?"),
        ("What is the annual fee for Birch?", "When is it due?", "When is annual fee due (Birch)?"),
        ("What is the annual fee for Birch?", "What about Cedar?", "What is the annual fee for Cedar?"),
        ("Can I work from home?", "What if I am on probation?", "Can I work from home if I am on probation?"),
        ("What is the night rate for a senior carer?", "What about a nurse?", "What is the night rate for a nurse?"),
        ("Can a student borrow the spare laptop?", "And a visitor?", "Can a visitor borrow the spare laptop?"),
        ("What do I get at my 3 year anniversary?", "What about 5 years?", "What do I get at my 5 years anniversary?"),
        ("What is the dose at 14 kg?", "And at 30 kg?", "What is the dose at 30 kg?"),
        ("What notice applies after two years?", "And six months?", "What notice applies after six months?"),
        ("Who is Dana Whitfield?", "When did she join?", "When did Dana Whitfield join?"),
    ],
)
def test_a_follow_up_is_completed_from_the_question_before(earlier, follow_up, whole):
    assert standing_alone(follow_up, earlier, lambda terms: False) == whole


@pytest.mark.parametrize(
    "question",
    [
        "Is it ok to share a login?",
        "How much annual leave do I get?",
        "Who runs the IT helpdesk?",
        "And where is the canteen?",
        "Which rule says that laptops are encrypted?",
        "Who is that?",
        "Wie lange gilt ein Passwort?",
    ],
)
def test_a_question_on_a_new_subject_is_left_alone(question):
    assert standing_alone(question, LEAVE, lambda terms: False) == question


def test_the_wiki_decides_whether_a_phrase_belongs_to_the_earlier_subject():
    whole = standing_alone("What is the limit?", LEAVE, lambda terms: set(terms) == {"militari", "leav", "limit"})
    assert whole == "What is the limit (military leave)?"
