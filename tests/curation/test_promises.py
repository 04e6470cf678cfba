"""Any history of uploads, edits and decisions must keep the promises.

A history is made from its number, so a failure can be run again alone, and it prints each request that it made.
Set HISTORIES to try more of them.
"""

import os
from random import Random

import pytest

from tests.curation.histories import steps
from tests.curation.histories.clean import CleanCompile
from tests.curation.histories.history import History

HISTORIES = int(os.environ.get("HISTORIES", 6))
LENGTH = 16


@pytest.mark.parametrize("number", range(HISTORIES))
def test_any_history_keeps_the_promises(new_team, number):
    history = History(new_team(steps.PRESETS[number % len(steps.PRESETS)]))
    random = Random(number)
    steps.import_files(history, random)
    history.settle()
    for _ in range(LENGTH):
        step = steps.next_step(history, random)
        print(step.__name__)
        step(history, random)
        # Otherwise the next step comes while this one's jobs still wait.
        if random.random() < 0.7:
            print("the jobs run")
            history.settle()

    history.team.work()
    while waiting := history.team.pending():
        history.request("post", f"candidates/{waiting[0]['id']}/approve/") or history.team.decide(waiting[0], "reject")
        history.team.work()
    history.settle()
    history.check_the_past_is_unchanged(random)
    history.check_events_hold_pages_as_they_stood(random)
    history.check_another_day_fits_together(random)
    CleanCompile(history.team, new_team("manual")).check()
