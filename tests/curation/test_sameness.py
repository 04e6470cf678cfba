"""Unchanged means equal but for white space, numbering and typography."""

from random import Random

import pytest

from tests.curation.test_extraction import statements

CHANGES = [
    ("| Role | May sign |\n|---|---|\n| Manager | ✓ |\n| Contractor | {} |", "✗", "✓"),
    ("| Role | Limit ({}) |\n|---|---|\n| Manager | high |", "£", "€"),
    ("The dose is the weight {} 2.", "*", "/"),
    ("Der Antrag {} genehmigt.", "wurde", "würde"),
    ("Clear the cache with `rm -rf {}`.", "./build", "/build"),
    ("Clear the cache with `rm -rf {}`.", "/build", "/ build"),
    ("Pay invoices through [the portal](https://{}/pay).", "pay.example.org", "pay.example.net"),
    ("The link carries 10 {} each second.", "Mb", "MB"),
    ("The culture has {} cells.", "10²", "102"),
    ("Refunds take {} days.", "thirty", "30"),
    ("{} GB is the limit.", "2.5", "3.5"),
    ("{} FTE cover the desk.", "1.5", "2.5"),
    ("{}. Smith signs the cheques.", "A", "B"),
    ("These are marked {}:\n\n- Candles", "✓", "✗"),
    ("## Allowed {}\n\n- Candles", "✓", "✗"),
    ("```\nretries {} 3\n```", "!=", "=="),
]
NO_CHANGES = [
    ("Staff don{}t pay.", "'", "’"),
    ("Write {} on it.", '"paid"', "“paid”"),
    ("The o{}ce is closed.", "ffi", "ﬃ"),
    ("The caf{} is closed.", "é", "e\u0301"),
    ("Take 40{}mg with food.", " ", "\u00a0"),
    ("Take 40{}mg with food.", " ", ""),
    ("Stay 5{}10 days.", "-", "–"),
    ("Ring first{}the door is locked.", " - ", "—"),
    ("Ring the{}bell.", " ", "\n"),
    ("{} Keys stay on site.", "3.1", "4.2"),
    ("Staff must:\n\n- {} wash their hands", "(a)", "(b)"),
    ("## {}\n\n- Candles", "2. Banned items", "3. BANNED ITEMS"),
    ("See {}.", "https://example.org/a", "<https://example.org/a>"),
]


def fingerprints(markdown):
    return [statement.fingerprint for statement in statements(markdown)]


@pytest.mark.parametrize(("template", "old", "new"), CHANGES)
def test_a_changed_letter_digit_symbol_or_link_is_another_claim(template, old, new):
    assert fingerprints(template.format(old)) != fingerprints(template.format(new))


@pytest.mark.parametrize(("template", "old", "new"), NO_CHANGES)
def test_white_space_numbering_and_typography_are_the_same_claim(template, old, new):
    assert fingerprints(template.format(old)) == fingerprints(template.format(new))


def test_any_change_to_one_letter_digit_or_symbol_is_another_claim():
    random = Random(16)
    pieces = "Staff pay £1,200 or 3.5% within thirty days of the café 10² ✓ a/b x+y 04/03/2025 病床 не".split()
    characters = "abeEIsSéüßøж床0159²½%$€+=<±×✓✗→°§/@&"
    for _ in range(400):
        text = "Then " + " ".join(random.choices(pieces, k=random.randint(2, 8)))
        at = random.choice([at for at, character in enumerate(text) if character != " "])
        edited = text[:at] + random.choice(["", random.choice(characters)]) + text[at + random.randint(0, 1) :]
        template = random.choice(["{}.", "- {}", "1. {}", "| Rule |\n|---|\n| {} |", "```\n{}\n```"])
        assert (fingerprints(template.format(text)) == fingerprints(template.format(edited))) == (text == edited)


def test_no_such_change_is_published_as_unchanged(team):
    changes = [*CHANGES, ("Ada Byron is the chair. {} signs the minutes.", "She", "He")]
    for number, (template, old, _) in enumerate(changes):
        team.submit(f"{number}.md", f"# Ada Byron\n\n{template.format(old)}\n")
    team.work()
    team.policy("manual")
    for number, (template, _, new) in enumerate(changes):
        team.submit(f"{number}.md", f"# Ada Byron\n\n{template.format(new)}\n")
    team.work()
    assert len({candidate["changeset"] for candidate in team.pending()}) == len(changes)


def test_two_sources_share_a_claim_only_if_they_say_the_same(team):
    for name, host in (("a.md", "pay"), ("b.md", "pay"), ("c.md", "billing")):
        team.upload(name, f"# Invoices\n\nPay invoices through [the portal](https://{host}.example.org).")
    assert sorted(len(claim["citations"]) for claim in team.claims()) == [1, 2]
