"""A tenant that has been used in every way, so that each of its tables has rows."""

import secrets
import string
from datetime import timedelta
from types import SimpleNamespace

from django.db import connection
from django.utils import timezone

from curation.annotations.models import AnnotatedRevision, JudgedPair, JudgedStatement, Outcome, Progress, Reading
from curation.articles.proposing import new_draft
from curation.models import Connection, Kind, Summary, SyncedFile
from curation.operations import MarkRepeat, SetSection
from curation.planning.desk import Desk
from curation.review.actions import approve_own, propose
from sources.language.annotations import Annotation
from sources.models import Source
from tenants import actions
from tenants.actors import COMMAND_LINE
from tenants.llm.models import Endpoint, Reply, Usage
from tenants.models import Role
from tenants.quotas import set_quotas
from tenants.webhooks.models import Delivery, Webhook
from trail.transfer import tables
from wiki.clocks import Moment
from wiki.models import Evidence
from wiki.pages.showing import show
from wiki.writing.lines import Line

COMPLAINT = """---
aliases: [{alias} file]
---
# Complaint about {name}

## What {name} did

{name} left the {thing} unlocked on 3 March 2024. The Records Office must keep a copy of every complaint.

The **{term}** is a register of {thing} keys. The {term} lists {count} keys. The {term} is kept by {name}.

Staff parking costs $7 a day. Visitors must wear a badge at all times.

| Item | Cost |
|---|---|
| {thing} lock | $30 |
| Hinge | $12 |
"""
HANDBOOK = """# Records Office

The Records Office opens at {hour} am. Staff parking costs $4 a day. Visitors must wear a badge at all times.

The gym is free for staff. Lockers need a deposit of $20.
"""


def odd_word():
    return "Q" + "".join(secrets.choice(string.ascii_lowercase) for _ in range(7)) + "x"


def live_in(team):
    """Returns two private sources, one compiled and one search-only, and the words that stand in them alone."""
    words = {part: odd_word() for part in ("name", "term", "alias", "file", "note")} | {"thing": odd_word().lower()}
    said = SimpleNamespace(**words)
    set_quotas(team.tenant, {"requests": 100_000}, actor=COMMAND_LINE)
    actions.add_member(team.tenant, f"editor@{team.slug}.example.org", Role.EDITOR)
    team.post("invitations/", email=f"invited@{team.slug}.example.org", role="reader")

    team.call("put", "folders/access/", name="board", groups=[team.group("Board")])
    handbook = team.upload("handbook.md", HANDBOOK.format(hour=8))
    private = team.upload(f"cases/{said.file}.md", COMPLAINT.format(count=12, **words))
    team.post("follows/", source=private["id"])
    team.post("acknowledgements/", revision=private["revision"], group=None)
    team.call("put", "notices/mail/", mail="daily")
    team.upload(private["name"], COMPLAINT.format(count=14, **words), effective_on="2020-01-01")
    earlier = COMPLAINT.format(count=14, **words).replace("Complaint about", "Note about")
    team.upload(private["name"], earlier, effective_on="2019-01-01")
    notes = team.upload("notes.txt", f"The {said.note} safe is opened on Fridays.", compile="false")
    assert team.ask(f"When is the {said.note} safe opened?")["mode"] == "raw"
    team.post(f"answers/{team.ask(f'What did {said.name} leave unlocked?')['id']}/file/")
    first = team.ask(f"What did {said.name} leave unlocked?")
    second = team.ask(f"And when did {said.name} do that?", follows=first["id"])
    team.post(f"answers/{second['id']}/feedback/", verdict="wrong", comment=f"It was not {said.name}.")
    team.post("team-checks/", question=first["question"], claim=first["evidence"][0]["anchor"])
    team.post("team-checks/", question="When is it open?", claim=team.claims("Records Office")[0]["anchor"])
    team.post(f"answers/{team.ask('When does the Records Office open?')['id']}/file/")
    team.upload("vans.csv", "Van,Depot\nV-1,North\nV-2,South\n")
    team.post(f"answers/{team.ask('How many vans are in the North?')['id']}/file/")
    team.upload("vans.csv", "Van,Depot\nV-1,North\nV-2,South\nV-3,North\n")
    removal = team.post(f"claims/{team.claim('is kept by')['anchor']}/remove/")
    team.post(f"candidates/{removal['id']}/undo/")
    team.post("pages/records-office/rename/", title="The Records Office")
    team.post("pages/records-office/add/", text="Letters are answered within 5 days.")
    team.call("patch", f"sources/{handbook['id']}/", amends=notes["id"])  # a row that refers to a later one
    team.upload("memo.md", "# Memo\n\nRemember that lockers need a deposit of $20 from new staff.")

    rule = {"publishes": False, "kinds": ["merge"], "page": "memo"}
    team.call("put", "policy/", preset="manual", rules=[rule], protected_pages=["memo"], promote_after=50)
    team.upload("handbook.md", HANDBOOK.format(hour=9).replace("$20", "$25"))
    team.post("candidates/decide/", verdict="approve")
    team.upload(private["name"], COMPLAINT.format(count=15, **words) + f"\n{said.name} was warned twice.\n")
    team.decide(team.pending(kind="add")[0], "reject", reason=f"{said.name} was warned only once")
    team.post(f"claims/{team.claim('Hinge')['anchor']}/move/", page="memo")
    team.upload("signs.md", "# Signs\n\nStaff parking costs $9 a day.")
    with team.scope():
        _as_if_a_model_had_worked(private["name"], said)
        address = Connection.objects.create(
            kind="address",
            url=f"http://127.0.0.1/{said.file}",
            source_id=private["id"],
            next_at=timezone.now() + timedelta(days=1),
        )
        SyncedFile.objects.create(source_id=private["id"], connection=address, key="page")
        webhook = Webhook.objects.create(host="hooks.invalid", events=[], added_by="a test")
        Delivery.objects.create(webhook=webhook, type="source.failed", subjects=[private["revision"]], status="failed")
        left_out = [[private["name"], "A source of this name came from elsewhere."]]
        folder = Connection.objects.create(kind="folder", name="/notes", url="/notes", left_out=left_out)
        SyncedFile.objects.create(source_id=notes["id"], connection=folder, sha256="0" * 64, memo={"a": said.note})
        Source.objects.filter(pk=private["id"]).update(link=f"http://127.0.0.1/{said.file}")
    team.post(f"sources/{private['id']}/assign/", review_on="2020-01-01")
    team.post("lint/")
    return SimpleNamespace(sources=[private, notes], words=[word.lower() for word in words.values()])


def _as_if_a_model_had_worked(source, said):
    Endpoint.objects.create(enabled=False)
    Reply.objects.create(key="key", text=f"{said.name} left it unlocked.", sources=[source])
    spent = {"model": "small", "is_operators": True, "prompt_tokens": 9, "reply_tokens": 1, "is_estimate": False}
    row = Evidence.objects.filter(source__name=source, closed_at=None, wording__text__contains=said.name).first()
    outcome = Outcome(Annotation(questions=(f"What did {said.name} do?",))).to_json()
    Reading.objects.create(source=row.source, reader="reader", fingerprint="print", outcome=outcome)
    AnnotatedRevision.objects.create(revision=row.revision, stored_outcomes={"print": outcome})
    JudgedStatement.objects.create(revision=row.revision, fingerprint=row.wording.fingerprint, is_believed=True)
    sides = {"source": row.source, "fingerprint": row.wording.fingerprint, "other_source": row.source, "other": "print"}
    JudgedPair.objects.create(verdict="doubt", **sides)
    said_in_short = [Line(f"{said.name} now does it.", (0,)).to_json()]
    Summary.objects.create(revision=row.revision, lines=said_in_short, changes=["change"], is_due=False)
    Progress.objects.create(written_through=1)
    entry = next(each for each in show(row.page, Moment.at()).entries if each.wording == row.wording)
    lines = [Line(f"In short, {said.name} did it.", (0,))]
    written = new_draft(row.page_id, f"About {said.name}", lines, [entry], "small")
    repeat = MarkRepeat(wording=row.wording.digest, original="other")
    for kind, operation in (
        (Kind.ARTICLE, SetSection(page=row.page_id, draft=written.key)),
        (Kind.MERGE, repeat),
    ):
        approve_own(propose(kind, [operation], "By a model", Desk.take(), COMMAND_LINE), actor=COMMAND_LINE)
    Usage.objects.create(purpose="extract", source=source, **spent)
    Usage.objects.create(purpose="answer", question=f"What did {said.name} leave unlocked?", **spent)


def row_counts(tenant_id):
    """By model. Call it inside the tenant's scope, or as the tables' owner."""
    counts = {}
    with connection.cursor() as cursor:
        for table in tables.tenant_tables():
            query = f"SELECT count(*) FROM {table._meta.db_table} WHERE {tables.tenant_column(table)} = %s"
            cursor.execute(query, [tenant_id])
            counts[table._meta.label] = cursor.fetchone()[0]
    return counts
