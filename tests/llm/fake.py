"""A model behind an OpenAI-compatible API on loopback. It is competent until a test makes it otherwise."""

import json
import threading
from dataclasses import dataclass, field
from types import SimpleNamespace

from curation.articles import drafting, outlining
from curation.llm import annotating, comparing
from curation.reports import summaries
from sources.language.terms import terms
from tenants.llm import attempts
from wiki.answers.written import drafts, queries, trust
from wiki.writing import plants, repairing, verifying

PROMPTS = {
    prompt.text: prompt.purpose.value for prompt in (annotating.PROMPT, comparing.PROMPT, queries.PROMPT, drafts.PROMPT)
} | {attempts.PROBE.prompt.text: "test"}
PROMPTS |= {verifying.PROMPT.text: "check", repairing.PROMPT.text: "repair", summaries.PROMPT.text: "brief"}
KNOWN_VERDICTS = {each.sentence: is_right for each, is_right in verifying.TRIAL.items()}
KNOWN_VERDICTS |= {each.sentence: False for each in plants.STOCK}
PROMPTS |= {outlining.PROMPT.text: "outline", outlining.PLACING_PROMPT.text: "placing"}
PROMPTS |= {drafting.PROMPT.text: "sections"}


@dataclass
class Says:
    """A reply with the status 200."""

    content: str | None = None  # None for the competent reply
    finish: str | None = "stop"
    message: dict = field(default_factory=dict)
    usage: dict | None = field(default_factory=dict)
    wrapped: str = "%s"
    then: object = None  # called just before it is sent


@dataclass
class Fails:
    status: int
    body: object = field(default_factory=lambda: {"error": {"message": "No."}})
    headers: dict = field(default_factory=dict)


def statements_in(data):
    """By number, those of a request to annotate, without its control."""
    return {n: text for section in data["sections"][:-1] for n, text in section["statements"].items()}


def numbered(passages):
    """By number, the statements on one side of a request to judge."""
    return {n: text for passage in passages for n, text in passage.items() if n != "in"}


def claims_of(section):
    """By number, the claims that a section of an article is to be written from."""
    claims = {n: claim for place in section["claims"].values() for n, claim in place.items()}
    return {n: claim if isinstance(claim, str) else claim["text"] for n, claim in claims.items()}


class FakeModel:
    def __init__(self):
        self.calls = []
        self.script = {}  # by purpose: a list of replies to give in turn, or a function from a call to a reply
        self.fields = {}  # words of a statement: the fields of its line, such as "T: Parking | D: may"
        self.cases = {}  # a document's title: its kind of case
        self.verdicts = {}  # words of one statement, and of another: the verdict on the two
        self.unfaithful = set()  # phrases for which the verifier fails a sentence
        self.carriers = {}  # a condition: the words that the verifier says carry it
        self.repairs = {}  # a line, without its marks: what the writer makes of it
        self.release = threading.Event()  # a stalled reply waits for this
        self.stalled = threading.Semaphore(0)

    def asked(self, purpose):
        return [call for call in self.calls if call.purpose == purpose]

    def sentences_read(self):
        return [text for call in self.asked("extract") for text in statements_in(call.data).values()]

    def stall(self, *call):
        self.stalled.release()
        self.release.wait(60)

    def await_stalls(self, count):
        assert all(self.stalled.acquire(timeout=60) for _ in range(count))

    def respond(self, request):
        body = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        system, user = (message["content"] for message in body["messages"])
        data = json.loads(user)
        purpose = "trial" if data.get("question") in trust.QUESTIONS else PROMPTS[system]
        call = SimpleNamespace(purpose=purpose, data=data, body=body, headers=request.headers, size=len(system + user))
        self.calls.append(call)
        script = self.script.get(purpose)
        reply = (script(call) if callable(script) else script.pop(0) if script else None) or Says()
        reply = Says(reply) if isinstance(reply, str) else reply
        if isinstance(reply, Fails):
            request.begin(reply.status, **{"Content_Type": "application/json", **reply.headers})
            request.wfile.write(reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode())
            return
        content = getattr(self, f"_{purpose}")(data) if reply.content is None else reply.content
        content = reply.wrapped % (content if isinstance(content, str) else json.dumps(content))
        counted = {"prompt_tokens": call.size // 4, "completion_tokens": len(content) // 4}
        usage = None if reply.usage is None else counted | reply.usage
        if reply.then:
            reply.then()
        choice = {"message": {"role": "assistant", "content": content, **reply.message}, "finish_reason": reply.finish}
        request.begin(Content_Type="application/json")
        request.wfile.write(json.dumps({"choices": [choice], "usage": usage}).encode())

    def _test(self, data):
        return data

    def _extract(self, data):
        def fields(text):
            return next((line for words, line in self.fields.items() if words in text), "Q: What is so?")

        lines = [f"{n} | {fields(text)}" for n, text in statements_in(data).items()]
        control = f"{len(lines) + 1} | T: Swimming pools | D: must | W: Lifeguards | F: every morning"
        return "\n".join([f"case: {self.cases.get(data['title'], 'none')}", *lines, control])

    def _judge(self, data):
        new, known = (numbered(data[side]) for side in ("new", "known"))
        lines = [
            f"{n} | {m} | the point | {verdict}"
            for pair, verdict in ({comparing.CONTROLS[0]: "conflict"} | self.verdicts).items()
            for ours, theirs in (pair, pair[::-1])
            for n, text in new.items()
            for m, other in (new | known).items()
            if ours in text and theirs in other
        ]
        return "\n".join(lines)

    def _outline(self, data):
        """A section for each document."""
        numbers = {title: [int(claim.split(".")[0]) for claim in claims] for title, claims in data["claims"].items()}
        return {
            "opening": [],
            "sections": [{"heading": h, "claims": found} for h, found in numbers.items()],
            "aside": [],
        }

    _placing = _outline

    def _sections(self, data):
        """It uses a section's first two claims."""
        texts = (
            "\n".join(f"In short: {text} [{n}]" for n, text in list(claims_of(each).items())[:2])
            for each in data["sections"]
        )
        return {"sections": [{"n": n, "text": text} for n, text in enumerate(texts, 1)]}

    def _brief(self, data):
        return "The first change matters most. [1]"

    def _check(self, data):
        def verdict(item):
            sentence = item["sentence"]
            is_wrong = sentence in plants.corruptions(item["quotes"][0]["text"])
            is_wrong |= any(phrase in sentence for phrase in self.unfaithful)
            carried_by = [self.carriers.get(condition, "") for condition in item.get("conditions", ())]
            supported = KNOWN_VERDICTS.get(sentence, not is_wrong)
            return {"n": item["n"], "flaw": "", "supported": supported, "carried_by": carried_by}

        return {"verdicts": [verdict(item) for item in data["items"]]}

    def _repair(self, data):
        def mended(written):
            text, bracket, marks = written.partition(" [")
            return self.repairs.get(text, text) + bracket + marks

        return {"lines": [{"n": line["n"], "text": mended(line["text"])} for line in data["lines"] if "flaw" in line]}

    def _query(self, data):
        return {"operation": "none"}

    def _trial(self, data):
        return " ".join(f"{trust.CLAIMS[at]} [{at + 1}]" for at in trust.QUESTIONS[data["question"]]) or "NONE"

    def _answer(self, data):
        if not (claims := offered(data)):
            return "NONE"
        best = max(claims, key=lambda claim: len({*terms(claim["text"])} & {*terms(data["question"])}))
        return f"{best['text']} [{best['n']}]"


def offered(data):
    """The claims in a prompt for an answer."""
    return [claim for section in data["sections"] for claim in section["claims"]]
