"""Compile a wiki's final sources afresh, in another order, and make the same decisions about them.

A decision is about one moment of one history, and a clean compile may never be put the same question. The subject of
such a decision is left out of the comparison, and everything else must be equal.
"""

from collections import defaultdict
from itertools import groupby

from curation.models import Changeset, Decision
from curation.planning.extracts import extract_of
from sources.models import Revision
from tests.curation.histories.documents import DAYS_BETWEEN, TITLES, subject_of
from tests.curation.histories.history import citations
from wiki.models import Evidence, Wording

SCAFFOLD = "scaffold.md"  # typed text needs a page to be added to
RESOLUTIONS = {"prevails": "keep", "compatible": "both"}


class Decisions:
    """The decisions that stand, in terms of quotes. No route lists them, so they alone are read from the database."""

    def __init__(self, team):
        self.rejected = defaultdict(set)  # by source, as are the next two
        self.kept = defaultdict(set)
        self.ever_kept = defaultdict(set)
        self.resolved = []
        self.corrections = {}  # by the source of each, what it says and the quotes whose places it has had
        self.rejected_too_late = set()  # another edition had published these already
        with team.scope():
            for decision in Decision.ever.order_by("id"):
                self._read(decision)

    def _read(self, decision):
        source, quotes = decision.source_id, _quotes_of(decision.claim_id)
        if decision.verdict == "kept":
            self.ever_kept[source] |= quotes
        if decision.verdict == "corrected":
            self.corrections.setdefault(source, (quotes, []))[1].append(_quotes_of(decision.other_id))
        if decision.lapsed_by or (decision.candidate.changeset.corrects_id and not decision.candidate.resolution):
            return
        if decision.verdict == "kept":
            self.kept[source] |= quotes
        elif decision.verdict in RESOLUTIONS:
            self.resolved.append((quotes, _quotes_of(decision.other_id), RESOLUTIONS[decision.verdict]))
        elif decision.verdict == "rejected":
            self.rejected[source] |= _quotes_with(decision.key, source)
            published = Evidence.objects.filter(source=source, wording__fingerprint=decision.key)
            if published.filter(closed_at=None) and published.filter(recorded_at__lt=decision.candidate.decided_at):
                self.rejected_too_late |= _quotes_with(decision.key, source)

    def refuse(self, source, item):
        if item["new"]:
            return item["new"]["quote"] in self.rejected[source]
        return item["action"] == "withdraw" and item["old"]["quote"] in self.kept[source]


def _quotes_of(claim):
    return set(Wording.objects.filter(claim=claim).values_list("quote", flat=True)) if claim else set()


def _quotes_with(fingerprint, source):
    revisions = Revision.objects.filter(source=source, status="compiled")
    statements = [statement for revision in revisions for statement in extract_of(revision).statements]
    return {statement.quote for statement in statements if statement.fingerprint == fingerprint}


class CleanCompile:
    def __init__(self, lived, clean):
        """`clean` is an empty tenant whose policy publishes nothing."""
        self.lived, self.clean = lived, clean
        self.decisions = Decisions(lived)
        self.copies = {}  # the id of each source's copy
        self.left_out = set(map(subject_of, self.decisions.rejected_too_late))

    def check(self):
        sources = [source for source in reversed(self.lived.all("sources/")) if _editions(source)]
        corrections = self._corrections()
        self._copy_typed_text(
            [each for each in sources if each["name"] not in TITLES and each["id"] not in corrections]
        )
        for source in sources:
            if source["name"] in TITLES:
                self._copy_file(source)
        for source in sources:
            if source["id"] not in corrections:
                self._configure(source)  # once more, for one that amends a source which came after it
        for source, (quotes, places) in self.decisions.corrections.items():
            self._correct(source, quotes, places)
        for winner, loser, resolution in self.decisions.resolved:
            self._resolve(winner, loser, resolution)
        print("left out:", self.left_out, "decisions:", vars(self.decisions))
        for clocks in [{}, *({"valid_on": day} for day in DAYS_BETWEEN)]:
            lived, clean = self._comparable(self.lived, clocks), self._comparable(self.clean, clocks)
            assert lived == clean, f"{clocks}: only the history has {lived - clean}, and it lacks {clean - lived}"
            assert self._groups(self.lived, clocks) == self._groups(self.clean, clocks), clocks

    def _groups(self, team, clocks):
        """Which of the files' sentences are one claim."""
        cited = ([(each["source"], each["quote"]) for each in claim["citations"]] for claim in team.claims(**clocks))
        return {
            frozenset((source, quote) for source, quote in found if subject_of(quote) not in self.left_out)
            for found in ([each for each in citations if each[0] in TITLES] for citations in cited)
        } - {frozenset()}

    def _comparable(self, team, clocks):
        return {
            (source if source in TITLES else "typed", quote, is_disputed)
            for source, quote, is_disputed in citations(team, **clocks)
            if source != SCAFFOLD and subject_of(quote) not in self.left_out
        }

    def _copy_typed_text(self, sources):
        """It takes the title of the page that it is typed on, and a title bears on conflicts."""
        if sources:
            self.clean.upload(SCAFFOLD, "# Scaffold\n\nPoles hold up planks.")
            self.clean.decide_all("approve")
        for source in sources:
            (edition,) = _editions(source)
            self.clean.post("pages/scaffold/rename/", title=edition["title"])
            self.clean.decide_all("approve")
            added = self.clean.post("pages/scaffold/add/", text=self._text(edition).strip().splitlines()[-1])
            changeset = self.clean.get(f"changesets/{added['changeset']}/")
            self.copies[source["id"]] = changeset["source"]
            if edition["effective_on"]:
                self.clean.call("patch", f"revisions/{changeset['revision']}/", effective_on=edition["effective_on"])
            self._review(source["id"])

    def _copy_file(self, source):
        editions = _editions(source)
        texts = list(map(self._text, editions))
        self._leave_out_what_came_twice(source["id"], texts)
        for edition, text in zip(editions, texts, strict=True):
            dated = {"effective_on": edition["effective_on"]} if edition["effective_on"] else {}
            self.copies[source["id"]] = self.clean.upload(source["name"], text, **dated)["id"]
            self._configure(source)  # before its claims are published, where the history did it afterwards
            self._review(source["id"])

    def _text(self, edition):
        return self.lived.send("get", f"revisions/{edition['id']}/original/").getvalue().decode()

    def _review(self, source):
        while waiting := self.clean.pending():
            items = self.clean.get(f"candidates/{waiting[0]['id']}/")["items"]
            refused = [item for item in items if self.decisions.refuse(source, item)]
            if not refused:
                self.clean.decide(waiting[0], "approve")
                continue
            self.clean.decide(waiting[0], "reject", only=[item["position"] for item in refused])
            # Rejecting a change keeps the old claim, but rejecting the same words as an addition kept nothing.
            kept_here = {item["old"]["quote"] for item in refused if item["old"]}
            self.left_out |= set(map(subject_of, kept_here - self.decisions.kept[source]))

    def _corrections(self):
        with self.lived.scope():
            return set(Changeset.objects.exclude(corrects=None).values_list("source", flat=True))

    def _correct(self, source, quotes, places):
        """Only a claim that is in force today can be corrected, and only an edition can dispute a correction."""
        with self.lived.scope():
            stands = Evidence.objects.filter(source=source, closed_at=None).exists()
            is_resolved = Changeset.objects.filter(source=source, candidates__resolution__gt="").exists()
        anchors = _anchors_quoting(places[0], self.clean.claims())
        if stands and len(places) == len(anchors) == 1 and not is_resolved:
            reply = self.clean.send("post", f"claims/{anchors[0]}/correct/", text=min(quotes))
            if reply.status_code == 202:
                self.clean.decide_all("approve")
                return
        self.left_out |= {subject_of(quote) for found in (quotes, *places) for quote in found}

    def _resolve(self, winner, loser, resolution):
        """Only a pair that is in dispute today can be resolved."""
        disputed = [claim for claim in self.clean.claims() if "disputed" in claim["flags"]]
        winners, losers = _anchors_quoting(winner, disputed), _anchors_quoting(loser, disputed)
        if len(winners) == len(losers) == 1:
            reply = self.clean.send("post", f"claims/{winners[0]}/resolve/", other=losers[0], resolution=resolution)
            if reply.status_code == 202:
                return
        self.left_out |= set(map(subject_of, winner))

    def _configure(self, source):
        copy = self.clean.get(f"sources/{self.copies[source['id']]}/")
        wanted = {"authority": source["authority"], "amends": self.copies.get(source["amends"])}
        if changes := {name: value for name, value in wanted.items() if copy[name] != value}:
            proposal = self.clean.call("patch", f"sources/{copy['id']}/", **changes)
            self.clean.decide(proposal, "approve")

    def _leave_out_what_came_twice(self, source, texts):
        """A sentence that came, went and came back may have been kept on one of those occasions only."""
        for quote in self.decisions.ever_kept[source]:
            runs = [is_stated for is_stated, _ in groupby(quote in text for text in texts)]
            if runs.count(True) > 1:
                self.left_out.add(subject_of(quote))


def _editions(source):
    return [revision for revision in source["revisions"] if revision["status"] == "compiled"]


def _anchors_quoting(quotes, claims):
    return [claim["anchor"] for claim in claims if any(cited["quote"] in quotes for cited in claim["citations"])]
