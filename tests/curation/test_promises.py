"""Any history of uploads, edits and decisions must keep the promises. Set HISTORIES to try more of them."""

import os
from datetime import datetime

import pytest

from tests.curation.histories import page_steps, steps, undoing
from tests.curation.histories.documents import DAYS_BETWEEN
from tests.curation.histories.playing import play

HISTORIES = int(os.environ.get("HISTORIES", 12))
QUICK_HISTORIES = 1
NUMBERS = [pytest.param(n, marks=[] if n < QUICK_HISTORIES else pytest.mark.slow) for n in range(HISTORIES)]


@pytest.mark.parametrize("number", NUMBERS)
def test_any_history_keeps_the_promises(new_team, number):
    play(new_team, number)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(HISTORIES // 3))
def test_any_history_with_many_corrections_keeps_the_promises(new_team, number):
    play(new_team, number, further_step=steps.correct_claim)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(HISTORIES // 4))
def test_any_history_with_changes_of_one_character_keeps_the_promises(new_team, number):
    play(new_team, number, further_step=steps.change_one_character)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(HISTORIES // 4))
def test_any_history_in_which_a_shared_sentence_is_reworded_keeps_the_promises(new_team, number):
    play(new_team, number, further_step=steps.reword_a_shared_sentence, share=0.3)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(HISTORIES // 4))
def test_undoing_the_latest_decision_restores_the_state_before_it(new_team, number):
    play(new_team, number, further_step=undoing.decide_and_undo)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(HISTORIES // 3))
def test_any_history_in_which_editions_take_effect_keeps_the_promises(new_team, clock, number):
    days = iter(DAYS_BETWEEN)

    def pass_the_years(*_):
        if day := next(days, None):
            clock(datetime.fromisoformat(f"{day}T12:00Z"))

    pass_the_years()
    play(new_team, number, further_step=pass_the_years, in_one_day=False)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(HISTORIES // 4))
def test_pages_follow_their_sources_and_editors_through_any_history(new_team, number):
    play(new_team, number, further_step=page_steps.change_pages, share=0.6)
