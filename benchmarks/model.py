"""Compile, revise and ask with a real model, and check that the promises hold whatever it does.

OPENAI_BASE_URL=... TRAIL_MODEL=... make test-model

It works in a scratch home, and is small enough for a model that runs on a laptop's CPU.
"""

import io
import os
import sys
import tempfile
import time

from trail.runtime.startup import started

SENTENCES = [
    "The clinic has 42 beds and opens at 8am.",
    "Visitors may not park in the yard unless they hold a permit.",
    "Adults pay £5 for a permit and children pay £2.",
    "Patient records are kept for 8 years.",
    "The pharmacy is on the ground floor.",
]
MEMO = "We destroy patient records after 3 years at Harbour Clinic."
# With the words that a right answer holds. None: the wiki should decline.
QUESTIONS = {
    "How many beds does the clinic have?": "48",
    "Can visitors park in the yard?": "unless",
    "Who wrote Hamlet?": None,
}


def run() -> list[str]:
    """Returns what went wrong."""
    from curation.models import Candidate, Kind, Preset
    from curation.reports.coverage import coverage_of
    from curation.reports.queries import status
    from curation.review.policies import set_policy
    from sources.actions import upload
    from tenants import jobs
    from tenants.actions import create_tenant
    from tenants.actors import COMMAND_LINE
    from tenants.llm import actions, ledger, pausing
    from tenants.llm.models import Usage
    from tenants.scope import tenant_scope
    from wiki.answers.asking import ask
    from wiki.clocks import Moment, in_force
    from wiki.verify import problems

    tenant = create_tenant("trial", owner="owner@example.org").tenant.pk
    with tenant_scope(tenant):
        set_policy(Preset.AUTOMATIC, actor=COMMAND_LINE)
        test = actions.plan_test(actor=COMMAND_LINE)
    if failures := [trial.message for trial in actions.test_connection(test) if not trial.works]:
        return failures

    def compile_(name: str, title: str, sentences: list[str]) -> None:
        began = time.monotonic()
        with tenant_scope(tenant):
            before = ledger.used_this_month()
            text = "\n\n".join([f"# {title}", *sentences])
            revision = upload(name, io.BytesIO(text.encode()), actor=COMMAND_LINE)
        while jobs.run_next():
            pass
        with tenant_scope(tenant):
            revision.refresh_from_db()
            spent = f"{ledger.used_this_month() - before:,} tokens, {time.monotonic() - began:.0f} s"
            print(f"\n{name}, revision {revision.number}: {spent}\n  {coverage_of(revision).model}")
            rows = in_force(Moment.at()).filter(revision=revision).order_by("start", "id")
            print(*(f"  - {row.wording.text}" for row in rows), sep="\n")
            if {row.wording.quote for row in rows} != set(sentences):
                failures.append(f"The quotes in force are not the sentences of {name}.")

    compile_("clinic.md", "Harbour Clinic", SENTENCES)
    compile_("clinic.md", "Harbour Clinic", [sentence.replace("42", "48") for sentence in SENTENCES])
    compile_("memo.md", "Memo", [MEMO])
    for question, expected in QUESTIONS.items():
        began = time.monotonic()
        answer = ask(tenant, question, actor=COMMAND_LINE).answer
        said = answer.text.partition("\n\n")[0]
        print(f"\n{question} ({answer.written_by or 'built-in'}, {time.monotonic() - began:.0f} s)\n  {said}")
        print(f"  {answer.note}" if answer.note else "", end="\n" * bool(answer.note))
        if "42" in said or (expected not in said if expected else answer.mode != "none"):
            failures.append(f"Wrong answer to: {question}")

    with tenant_scope(tenant):
        print(f"\nConflicts found: {Candidate.objects.filter(kind=Kind.CONTRADICTION).count()} of 1")
        for heading, column in (("Work", "purpose"), ("Faults", "fault")):
            lines = ledger.lines(Usage.objects.all(), column)
            print(f"{heading}:", "; ".join(f"{name} {calls} calls {tokens:,} tokens" for name, calls, tokens in lines))
        failures += [*problems(), *filter(None, [pausing.reason()])]
        if status()["failed_jobs"] or status()["active_jobs"]:
            failures.append("A job failed or is stuck.")
    return failures


if __name__ == "__main__":
    if not os.environ.get("TRAIL_MODEL"):
        sys.exit("Set TRAIL_MODEL, and OPENAI_BASE_URL or OPENAI_API_KEY. See docs/models.md.")
    with tempfile.TemporaryDirectory(prefix="trail-") as home:
        os.environ["TRAIL_HOME"] = home
        os.environ.pop("DATABASE_URL", None)
        with started():
            failed = run()
    sys.exit("\n".join(["\nFAILED", *failed]) if failed else print("\nPassed."))
