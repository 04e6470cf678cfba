import pytest

from sources.readers.looks import box, see, see_cell
from sources.readers.options import Options
from sources.readers.prose import BlockWriter
from sources.readers.spans import Look, Span, plain


def line(*pieces):
    """Each piece is plain text, or text with its look."""
    return [Span(piece, 1) if isinstance(piece, str) else Span(piece[0], 1, look=piece[1]) for piece in pieces]


def reading(*pieces):
    return plain(see(line(*pieces), Options()).spans)


@pytest.mark.parametrize(
    ("base", "script", "look", "expected"),
    [
        ("10", "3", Look.RAISED, "10³"),
        ("10", "−6", Look.RAISED, "10⁻⁶"),
        ("£50", "1,2", Look.RAISED, "£50¹,²"),
        ("2", "n", Look.RAISED, "2^n"),
        ("2", "n+1", Look.RAISED, "2^(n+1)"),
        ("10", "2.5", Look.RAISED, "10^2.5"),
        ("21", "st", Look.RAISED, "21st"),
        ("Trail", "®", Look.RAISED, "Trail®"),
        ("CO", "2", Look.LOWERED, "CO₂"),
        ("C", "max", Look.LOWERED, "Cmax"),
    ],
)
def test_raised_and_lowered_text_never_joins_the_number_before_it(base, script, look, expected):
    assert reading(base, (script, look)) == expected


@pytest.mark.parametrize(
    ("look", "reason"),
    [
        (Look.STRUCK, "struck out"),
        (Look.HIDDEN, "hidden"),
        (Look.WATERMARK, "watermark"),
        (Look.QUOTED, "quoted from an earlier message"),
    ],
)
def test_text_that_is_not_meant_is_set_aside_and_the_rest_closes_up(look, reason):
    text, asides = see_cell(line("Kept for ", ("14", look), "28 days."), Options())
    assert text == "Kept for 28 days."
    assert [(block.reason, block.text) for block in asides] == [(reason, "14")]


def test_asking_for_hidden_text_does_not_bring_back_struck_text():
    spans = line("Pay is ", ("£9", Look.HIDDEN | Look.STRUCK), ("£12", Look.HIDDEN))
    assert see_cell(spans, Options(with_hidden=True))[0] == "Pay is £12"


def test_a_sidebar_neither_cuts_a_sentence_nor_becomes_a_heading():
    writer = BlockWriter(Options())
    writer.paragraph([Span("The site was ", 1), Span("Duration", 1, True, look=Look.SIDEBAR), Span("down.", 1)])
    assert [(block.kind, block.text) for block in writer.blocks] == [
        ("paragraph", "The site was down."),
        ("paragraph", "Duration"),
    ]


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (f"{box(False)} The drains were cleared.", "Not ticked: The drains were cleared."),
        (f"{box(True)}The drains were cleared.", "Ticked: The drains were cleared."),
        ("Insured? ☐ Yes ☒ No", "Insured? [not ticked] Yes [ticked] No"),
        ("Insured: ☐", "Insured: not ticked"),
        ("✔️", "yes"),
        ("Approved: ❌", "Approved: no"),
        ("✗ Mix bleach with acid.", "No: Mix bleach with acid."),
        ("Press the ✓ button.", "Press the ✓ button."),
    ],
)
def test_boxes_ticks_and_crosses_are_put_into_words(shown, expected):
    assert reading(shown) == expected
    assert reading(expected) == expected
