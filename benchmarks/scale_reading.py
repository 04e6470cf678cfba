"""How quickly the wikis that benchmarks/scale.py imported are read: alone, and by 20 clients during an import.

.venv/bin/python benchmarks/scale_reading.py HOME QUESTION_SET... [--only PART...]

Give the same sets as before. The first one's questions are asked.
"""

import argparse
import random
import secrets
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from unittest import mock
from urllib.parse import urlencode

import httpx2
import large_corpus
import plans
from question_sets import QuestionSet, item, recall, words_needed
from scale import LARGE, OTHER_TENANTS, SMALL
from served import TRAIL, Api, Host, wait_until

from trail.runtime.startup import started

SAMPLE = 60
CLIENTS = 20
CROWD_SECONDS = 30
IMPORTED = 400
PARTS = ("start", "asking", "recall", "crowd", "screens", "restricted", "plans")
GROUPS = 10


def milliseconds(request: Callable[[], object]) -> float:
    began = time.perf_counter()
    request()
    return 1000 * (time.perf_counter() - began)


def report(name: str, times: list[float]) -> float:
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"{name:46} median {statistics.median(times):5.0f} ms   p95 {p95:5.0f} ms   of {len(times)}", flush=True)
    return p95


@dataclass
class Wikis:
    host: Host
    url: str
    sets: list[QuestionSet]

    def __post_init__(self) -> None:
        from django.db.models import Count
        from django.test import Client

        from sources.models import Source
        from tenants.actions import create_key
        from tenants.models import Role, Tenant
        from tenants.scope import tenant_scope
        from wiki.models import Event, Link, Page

        owners = {slug: Tenant.objects.get(slug=slug).memberships.get(role=Role.OWNER) for slug in (SMALL, LARGE)}
        self.apis = {slug: Api(self.url, create_key(owner, Role.ADMIN)) for slug, owner in owners.items()}
        (client := Client()).force_login(owners[LARGE].user)
        cookies = {"sessionid": client.cookies["sessionid"].value}
        self.browser = httpx2.Client(base_url=f"{self.url}/t/{LARGE}/", cookies=cookies, trust_env=False, timeout=600)
        self.tenant, self.chance = owners[LARGE].tenant_id, random.Random(0)
        self.questions = [question["question"] for question in self.sets[0].answerable]
        with tenant_scope(self.tenant):
            self.slugs = self.chance.sample(list(Page.objects.order_by("id").values_list("slug", flat=True)), SAMPLE)
            self.source_count = Source.objects.count()
            linked = Link.objects.filter(closed_at=None).values_list("target__slug").annotate(times=Count("*"))
            self.hubs = [slug for slug, _ in linked.order_by("-times")[: SAMPLE // 3]]
            past = list(Event.objects.order_by("id").values_list("page__slug", "created_at"))
        self.past = [f"pages/{slug}/?{urlencode({'as_of': at})}" for slug, at in self.chance.sample(past, SAMPLE)]

    def ask(self, slug: str, question: str, **fields: int) -> dict:
        return self.apis[slug].call("POST", "ask/", json={"question": question, **fields})

    def fetch(self, path: str) -> None:
        self.browser.get(path).raise_for_status()

    def asking(self) -> None:
        for question in self.questions[-8:]:
            self.ask(SMALL, question), self.ask(LARGE, question)  # loads the model in each process
        times = [[milliseconds(partial(self.ask, slug, q)) for slug in (SMALL, LARGE)] for q in self.questions[:100]]
        small, large = (report(f"ask, {slug} wiki", [pair[at] for pair in times]) for at, slug in enumerate(self.apis))
        print(f"The large wiki's p95 is {large / small:.2f} times the small one's.")

    def recall(self) -> None:
        """In this process, as it is and with neither of the shortcuts that a large wiki takes."""
        with (
            mock.patch("sources.vectors.SCANNED", sys.maxsize),
            mock.patch("wiki.search.matching.MOST_READ", sys.maxsize),
        ):
            exact = self._words_needed()
        for name, needed in (("as it is", self._words_needed()), ("with exact searches", exact)):
            print(f"Recall at 300 and 3,000 words, {name}: {recall(needed, 300):.2f}, {recall(needed, 3000):.2f}")

    def _words_needed(self) -> list[float]:
        from tenants.actors import COMMAND_LINE
        from wiki.answers.asking import ask

        needed = []
        for question in self.sets[0].answerable[:100]:  # by quote alone, since the corpus joins and renames the files
            claims = ask(self.tenant, question["question"], actor=COMMAND_LINE, limit=150, with_model=False).evidence
            items = (item(claim.text, [("", cited.quote) for cited in claim.citations]) for claim in claims)
            needed.append(words_needed(items, [gold | {"source": ""} for gold in question["evidence"]]))
        return needed

    def screens(self) -> None:
        searches = [f"search/?{urlencode({'q': ' '.join(text.split()[-5:])})}" for text in self.questions[:SAMPLE]]
        screens = {
            "a page": [f"pages/{slug}/" for slug in self.slugs],
            "one of the most linked pages": [f"pages/{slug}/" for slug in self.hubs],
            "a past page": self.past,
            f"the queue, {self.apis[LARGE].call('GET', 'status/')['pending_candidates']} waiting": ["review/"] * SAMPLE,
            "search": searches,
            "search as one types": [f"search/suggestions/?{urlencode({'q': slug[:3]})}" for slug in self.slugs],
            "the front page": [""] * (SAMPLE // 3),
            "its counts, which load after it": ["health/"] * (SAMPLE // 3),
            "the list of pages": [f"pages/?page={number + 1}" for number in range(SAMPLE // 3)],
        }
        for name, paths in screens.items():
            report(name, [milliseconds(partial(self.fetch, path)) for path in (*paths[-4:], *paths)][4:])

    def restricted(self) -> None:
        """An editor who is in one of the groups, with every third source restricted, against the owner with none."""
        from django.test import Client

        from sources.models import Source
        from tenants import actions, groups
        from tenants.actors import COMMAND_LINE
        from tenants.models import Group, Role, Tenant
        from tenants.scope import tenant_scope
        from tenants.viewers import viewing_as
        from wiki.clocks import Moment, live_pages

        name = secrets.token_hex(4)
        member = actions.add_member(Tenant.objects.get(pk=self.tenant), f"{name}@example.org", Role.EDITOR)
        (client := Client()).force_login(member.user)
        own = self.apis[LARGE], self.browser.cookies["sessionid"]
        self.apis[LARGE] = Api(self.url, actions.create_key(member, Role.EDITOR))
        self.browser.cookies["sessionid"] = client.cookies["sessionid"].value
        with tenant_scope(self.tenant):
            made = [groups.save(Group(), actor=COMMAND_LINE, name=f"{name} {n}") for n in range(GROUPS)]
            groups.save(made[0], actor=COMMAND_LINE, name=made[0].name, members=[member.user.email])
            third = list(Source.objects.order_by("id").values_list("pk", flat=True))[::3]
            for at, group in enumerate(made):
                Source.objects.filter(pk__any=third[at::GROUPS]).update(groups=[group.pk])
        member.refresh_from_db()
        with viewing_as(groups.viewer_of(member)), tenant_scope(self.tenant):
            slugs = list(live_pages(Moment.at()).filter(slug__any=self.slugs).values_list("slug", flat=True))
        hidden = self._reading_times(slugs)
        self.apis[LARGE], self.browser.cookies["sessionid"] = own
        with tenant_scope(self.tenant):
            Source.objects.update(groups=[])
        for kind, times in self._reading_times(slugs).items():
            ratio = report(f"{kind}, a third restricted", hidden[kind]) / report(f"{kind}, none restricted", times)
            print(f"The p95 is {ratio:.2f} times as long.")

    def _reading_times(self, slugs: list[str]) -> dict[str, list[float]]:
        requests = {
            "ask": [partial(self.ask, LARGE, question) for question in self.questions[: SAMPLE // 2]],
            "a page": [partial(self.fetch, f"pages/{slug}/") for slug in slugs],
            "the front page": [partial(self.fetch, "")] * 5,
            "its counts": [partial(self.fetch, "health/")] * 5,
            "the list of pages": [partial(self.fetch, f"pages/?page={number + 1}") for number in range(5)],
        }
        return {kind: [milliseconds(each) for each in (*some[-2:], *some)][2:] for kind, some in requests.items()}

    def crowd(self) -> None:
        """The import is published as it goes. Its last part is held, so that the queue has something to show."""
        api, quiet = self.apis[LARGE], report(f"{CLIENTS} clients", self._crowd_times())
        first = self.source_count + OTHER_TENANTS
        files = list(islice(large_corpus.sources(self.sets), first, first + IMPORTED))
        api.call("PUT", "policy/", json={"preset": "automatic"})
        for name, content in files:
            api.upload(name, content)
        busy = report(f"{CLIENTS} clients during an import", self._crowd_times())
        print(f"No errors. The p95 is {busy / quiet:.2f} times as long. {api.active_jobs()} jobs were left.")
        api.call("PUT", "policy/", json={"preset": "manual"})
        api.wait()

    def _crowd_times(self) -> list[float]:
        deadline = time.monotonic() + CROWD_SECONDS

        def client(number: int) -> list[float]:
            chance, times = random.Random(number), []
            while time.monotonic() < deadline:
                times.append(milliseconds(partial(self.fetch, f"pages/{chance.choice(self.slugs)}/")))
                times.append(milliseconds(partial(self.ask, LARGE, chance.choice(self.questions))))
            return times

        with ThreadPoolExecutor(CLIENTS) as clients:
            return [each for times in clients.map(client, range(CLIENTS)) for each in times]

    def plans(self) -> None:
        plans.show(self.tenant, self.questions)


def starting(host: Host) -> None:
    for _ in range(3):
        began = time.monotonic()
        with host.serving():
            print(f"trail serve was ready in {time.monotonic() - began:.1f} s, PostgreSQL's start included.")
        wait_until(lambda: host.server.poll() is not None)
    helps = [milliseconds(partial(subprocess.run, [TRAIL, "--help"], capture_output=True)) for _ in range(10)]
    report("trail --help", helps)


def main(home: Path, sets: list[QuestionSet], only: Iterable[str]) -> None:
    host = Host(home.resolve())
    if "start" in only:
        starting(host)
    with host.entered(), started(embeddings=True), host.serving() as url:
        wikis = Wikis(host, url, sets)
        for part in PARTS[1:]:
            if part in only:
                getattr(wikis, part)()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("sets", nargs="+", type=lambda folder: QuestionSet(Path(folder)))
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    main(**vars(parser.parse_args()))
