"""Play one random history from start to end. It prints each request, which pytest shows if it fails."""

from random import Random

from tests.curation.histories import steps
from tests.curation.histories.clean import CleanCompile
from tests.curation.histories.history import History
from tests.curation.histories.record import check_the_report_explains

LENGTH = 16
EDITORS = ["first", "second", "third"]


def play(new_team, number, *, further_step=None, share=0.2, in_one_day=True):
    """The same number always gives the same history. A further step makes up about this share of it."""
    history = History(new_team(steps.PRESETS[number % len(steps.PRESETS)]))
    random = Random(number)
    steps.import_files(history, random)
    history.settle()
    for turn in range(LENGTH):
        step = further_step if further_step and random.random() < share else steps.next_step(history, random)
        print(step.__name__)
        with history.team.acting_as(EDITORS[turn % len(EDITORS)]):
            step(history, random)
        # Otherwise the next step comes while this one's jobs still wait.
        if random.random() < 0.7:
            print("the jobs run")
            history.settle()

    _empty_the_queue(history)
    history.settle()
    history.check_the_past_is_unchanged(random)
    history.check_events_hold_pages_as_they_stood(random)
    history.check_another_day_fits_together(random)
    history.check_backlinks_at_any_moment(random)
    check_the_report_explains(history.team)
    if in_one_day:  # An undated upload applies from the day on which it comes, which a clean compile cannot repeat.
        CleanCompile(history.team, new_team("manual")).check()


def _empty_the_queue(history):
    history.team.work()
    while waiting := history.team.pending():
        route = f"candidates/{waiting[0]['id']}"
        if not history.request("post", f"{route}/approve/"):
            assert waiting[0]["kind"] in ("edit", "merge", "revert"), "only an editor's proposal can be overtaken"
            history.request("post", f"{route}/reject/")
        history.team.work()
        assert history.team.get(f"{route}/")["status"] != "pending"
