import pytest

from sources.language.talk import Telling, read_turn


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("Hey Tamsin! Good to see you! How was the trip?", Telling.NOTHING),
        ("That kiln sounds amazing, I'm so proud of you!", Telling.NOTHING),
        ("The biopsy was positive.", Telling.REMARK),
        ("You must send the invoice by Friday.", Telling.REMARK),
        ("I won't resign.", Telling.REMARK),
        ("We signed the lease.", Telling.DEED),
        ("Wow! I bought a kiln last week.", Telling.DATED_DEED),
        ("I work as a midwife.", Telling.SELF),
    ],
)
def test_a_turn_tells_more_or_less_of_its_speaker(said, wanted):
    assert read_turn(f"Ines: {said}").telling == wanted


def test_a_turn_is_cut_down_to_what_it_tells_and_keeps_its_second_thoughts():
    turn = read_turn("Ines: Hi! I paid the rent yesterday. No, wait. How are you? We signed the lease. Bye!")
    assert turn.cut_down_to(turn.on("Ines")) == "I paid the rent yesterday. No, wait. … We signed the lease."
    assert turn.cut_down_to(turn.on("lease")) == "We signed the lease."


def test_a_remark_with_a_label_is_no_turn():
    assert read_turn("Note: I paid the rent yesterday.") is None
