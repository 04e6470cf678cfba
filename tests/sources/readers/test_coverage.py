"""Random documents, written in each format: no word of a file is lost, and none that is not meant is claimed."""

import random
import re
from dataclasses import dataclass
from email.message import EmailMessage
from itertools import count, product

import docx
import pytest

from curation.compiler.assembly import assemble
from curation.compiler.extraction import extract
from curation.compiler.setting import setting_of
from sources.chunking import lay_out
from sources.readers import read
from sources.titles import title_of
from tests.sources.readers import test_odt
from tests.sources.readers.helpers import saved

WORDS = ["q" + "".join(letters) for letters in product("aeiou", "bdklmnp", "aeiou", "bdklmnp")]
WORD = re.compile(r"q[aeiou][bdklmnp][aeiou][bdklmnp]", re.I)
OPENINGS = ["", "", "", "It ", "Note: ", "For example, ", "If ", "Never ", "2.1 ", "(a) ", "☐ "]
ENDINGS = [".", ".", ".", "", ":", "?", ", except:", "; or"]
LOOKS = ["", "", "", "", "", "bold", "struck", "hidden"]


@dataclass
class Part:
    kind: str
    level: int
    runs: list  # of (look, text); for a table, rows of cells of those


def random_document(seed):
    chance, fresh = random.Random(seed), count()

    def runs():
        made = [(chance.choice(LOOKS), WORDS[next(fresh)]) for _ in range(chance.randint(1, 4))]
        made[0] = (made[0][0], made[0][1].capitalize())
        spaced = [run for each in made for run in (("", " "), each)][1:]
        return [("", chance.choice(OPENINGS)), *spaced, ("", chance.choice(ENDINGS))]

    parts, depth = [Part("paragraph", 0, [("", "Fees are paid.")])], 0
    for kind in chance.choices(["heading", "paragraph", "bullet", "number", "table"], [2, 4, 3, 3, 1], k=12):
        depth = chance.randint(1, min(depth + 1, 3)) if kind in ("bullet", "number") else 0
        if kind == "table":
            width = chance.randint(1, 3)
            cells = [
                [runs() if chance.random() < 0.8 else [] for _ in range(width)] for _ in range(chance.randint(1, 3))
            ]
            parts += [Part(kind, 0, cells), Part("paragraph", 0, runs())]
        else:
            parts.append(Part(kind, depth or chance.randint(1, 3), runs()))
    return parts


def joined(runs, forms):
    return "".join(forms.get(look, "{}").format(text) for look, text in runs)


def as_html(parts):
    def line(runs):
        return joined(runs, {"bold": "<b>{}</b>", "struck": "<s>{}</s>", "hidden": "<span hidden>{}</span>"})

    def block(part):
        if part.kind == "table":
            return f"<table>{''.join('<tr>' + ''.join(f'<td>{line(c)}' for c in row) for row in part.runs)}</table>"
        tag = {"heading": f"h{part.level}", "paragraph": "p", "bullet": "ul", "number": "ol"}[part.kind]
        return f"<{tag}>{f'<li aria-level={part.level}>' * (tag in ('ul', 'ol'))}{line(part.runs)}</{tag}>"

    return "\n".join(map(block, parts)).encode()


def as_email(parts):
    (message := EmailMessage()).set_content(as_html(parts).decode(), subtype="html")
    return message.as_bytes()


def as_markdown(parts, forms=(("bold", "**{}**"), ("struck", "<s>{}</s>"), ("hidden", "<span hidden>{}</span>"))):
    def block(part):
        if part.kind == "table":
            first, *rest = (f"| {' | '.join(joined(cell, dict(forms)) for cell in row)} |" for row in part.runs)
            return "\n".join([first, "|---" * len(part.runs[0]) + "|", *rest])
        indent = "    " * (part.level - 1)
        opening = {"heading": "#" * part.level + " ", "bullet": f"{indent}-   ", "number": f"{indent}1.  "}
        return opening.get(part.kind, "") + joined(part.runs, dict(forms))

    return "\n\n".join(map(block, parts)).encode()


def as_text(parts):
    return as_markdown(parts, [("struck", ""), ("hidden", "")])


def as_docx(parts):
    def fill(paragraph, runs):
        for look, text in runs:
            font = paragraph.add_run(text).font
            font.bold, font.strike, font.hidden = (look == each for each in ("bold", "struck", "hidden"))

    document = docx.Document()
    for part in parts:
        if part.kind == "table":
            table = document.add_table(len(part.runs), len(part.runs[0]))
            for row, cells in zip(table.rows, part.runs, strict=True):
                for cell, runs in zip(row.cells, cells, strict=True):
                    fill(cell.paragraphs[0], runs)
        else:
            depth = str(part.level) * (part.level > 1)
            styles = {"heading": f"Heading{part.level}", "bullet": f"ListBullet{depth}", "number": f"ListNumber{depth}"}
            fill(paragraph := document.add_paragraph(), part.runs)
            paragraph._p.style = styles.get(part.kind)
    return saved(document)


def as_odt(parts):
    def line(runs):
        return joined(runs, {look: test_odt.span(look.capitalize(), "{}") for look in LOOKS if look})

    def block(part):
        if part.kind == "table":
            rows = (
                "".join(f"<table:table-cell>{test_odt.p(line(c))}</table:table-cell>" for c in r) for r in part.runs
            )
            return f"<table:table>{''.join(f'<table:table-row>{row}</table:table-row>' for row in rows)}</table:table>"
        if part.kind == "heading":
            return f'<text:h text:outline-level="{part.level}">{line(part.runs)}</text:h>'
        written = test_odt.p(line(part.runs))
        for _ in range(part.level * (part.kind != "paragraph")):
            written = test_odt.listed(written, attributes='text:style-name="Clauses"' * (part.kind == "number"))
        return written

    return test_odt.odt_file("".join(map(block, parts)))


def as_rtf(parts):
    def line(runs):
        return joined(runs, {"bold": r"{{\b {}}}", "struck": r"{{\strike {}}}", "hidden": r"{{\v {}}}"})

    def block(part):
        if part.kind == "table":
            return "".join(r"\trowd\pard\intbl " + "".join(rf"{line(c)}\cell " for c in r) + r"\row" for r in part.runs)
        listed = rf"\ls1\ilvl{part.level - 1}"
        settings = {
            "heading": rf"\outlinelevel{part.level - 1} ",
            "bullet": listed + r"{\listtext\bullet}",
            "number": listed + r"{\listtext 1.}",
        }
        return rf"\pard {settings.get(part.kind, '')}{line(part.runs)}\par"

    return (r"{\rtf1 " + "".join(map(block, parts)).replace("☐", r"\u9744?") + "}").encode()


WRITERS = {
    "a.html": as_html,
    "a.eml": as_email,
    "a.md": as_markdown,
    "a.txt": as_text,
    "a.docx": as_docx,
    "a.odt": as_odt,
    "a.rtf": as_rtf,
}


def compiled(name, data):
    document = read(name, data)
    layout, title = lay_out(document), title_of(document, name)
    setting = setting_of(title, [passage for _, passage in layout.passages])
    extracts = ((start, extract(passage, setting)) for start, passage in layout.passages)
    return title, layout.text.encode(), assemble(extracts, source_name=name, title=title)


def words_in(texts):
    return {word.lower() for text in texts for word in WORD.findall(text)}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("seeds", [range(8), pytest.param(range(8, 150), marks=pytest.mark.slow)], ids=["few", "many"])
def test_every_word_is_in_a_claim_or_shown_with_one_or_listed_as_skipped(name, seeds):
    for seed in seeds:
        parts = random_document(seed)
        lines = [
            line for p in parts for line in ([c for row in p.runs for c in row] if p.kind == "table" else [p.runs])
        ]
        written = words_in(text for line in lines for _, text in line)
        unmeant = words_in(text for line in lines for look, text in line if look in ("struck", "hidden"))

        title, text, found = compiled(name, WRITERS[name](parts))
        claims = found.statements
        shown = words_in([title, *(each for c in claims for each in (c.text, *c.context, *c.section, *c.columns))])
        skipped = words_in(text[aside.start : aside.end].decode() for aside in found.asides if not aside.supports)
        assert not shown & unmeant, seed
        assert written - shown - skipped == (unmeant if name == "a.txt" else set()), seed
