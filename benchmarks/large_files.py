"""Time and peak memory for long PDFs and sheets, each at a tenth and at all of its size.

.venv/bin/python benchmarks/large_files.py [--pages 500] [--rows 50000] [--read-only]
"""

import argparse
import io
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from scratch import scratch_tenant, work_off

SHARES = (0.1, 1)
TEAMS = "finance pharmacy facilities security laboratory reception transport catering research training".split()
DUTIES = "reviews signs archives inspects approves audits updates reconciles checks reports".split()
THINGS = "invoices rosters permits samples contracts deliveries alarms licences budgets incidents".split()
SYLLABLES = "al bor cam del fen gar hol kin lum mar nor pel ros tam ver wick".split()


def place_name(chance: random.Random) -> str:
    return "".join(chance.choices(SYLLABLES, k=3)).title()


def write_pdf(path: Path, pages: int) -> None:
    """About 400 words a page, under a running header and a heading, with a ruled table on every fifth."""
    from reportlab.lib.styles import getSampleStyleSheet
    from reportlab.pdfgen.canvas import Canvas
    from reportlab.platypus import Frame, Paragraph, Table

    chance, styles, canvas = random.Random(0), getSampleStyleSheet(), Canvas(str(path))

    def sentence() -> str:
        team, duty, things = (chance.choice(words) for words in (TEAMS, DUTIES, THINGS))
        return f"The {team} team at {place_name(chance)} {duty} the {things} within {chance.randint(2, 90)} days."

    for page in range(1, pages + 1):
        story = [Paragraph(f"{page}. {place_name(chance)} district", styles["Heading2"])]
        story += [Paragraph(" ".join(sentence() for _ in range(5)), styles["BodyText"]) for _ in range(7)]
        if page % 5 == 0:
            sites = [[place_name(chance), chance.randint(5, 400)] for _ in range(6)]
            story.append(Table([["Site", "Staff"], *sites], style=[("GRID", (0, 0), (-1, -1), 0.5, "black")]))
        Frame(72, 72, 450, 690).addFromList(story, canvas)
        canvas.drawString(72, 800, "Operations manual")
        canvas.drawString(280, 40, f"Page {page}")
        canvas.showPage()
    canvas.save()


def write_sheet(path: Path, rows: int) -> None:
    from openpyxl import Workbook

    chance, book = random.Random(0), Workbook(write_only=True)
    sheet = book.create_sheet("Orders")
    sheet.append(["Order", "Date", "Site", "Team", "Quantity", "Amount"])
    for row in range(rows):
        day, amount = date(2024, 1, 1) + timedelta(chance.randrange(730)), chance.randrange(10**6) / 100
        sheet.append([f"PO-{row:06}", day, place_name(chance), chance.choice(TEAMS), chance.randint(1, 99), amount])
    book.save(path)


def read_alone(path: Path) -> dict[str, float]:
    from sources.readers.sandbox import Sandbox

    sandbox = Sandbox()
    sandbox.read("a.txt", b"Starts the reader, which a worker does once.")
    start = time.perf_counter()
    blocks = len(sandbox.read(path.name, path.read_bytes()).blocks)
    seconds = time.perf_counter() - start
    sandbox.stop()
    return {"seconds": seconds, "cpu": 0, "count": blocks, "reader": peak_megabytes(resource.RUSAGE_CHILDREN)}


def compile_file(path: Path) -> dict[str, float]:
    reading = read_alone(path)  # first, while the reader is the only child that there has been
    with scratch_tenant() as tenant:
        return reading | publish(tenant, path)


def publish(tenant: int, path: Path) -> dict[str, float]:
    from sources.actions import upload
    from sources.models import Revision, Status
    from tenants.actors import COMMAND_LINE
    from tenants.scope import tenant_scope
    from wiki.clocks import Moment, in_force

    start, cpu = time.perf_counter(), time.process_time()
    with tenant_scope(tenant):
        upload(path.name, io.BytesIO(path.read_bytes()), actor=COMMAND_LINE)
    work_off()
    seconds = time.perf_counter() - start
    with tenant_scope(tenant):
        revision, claims = Revision.objects.get(), in_force(Moment.at()).count()
    if revision.status != Status.COMPILED or not claims:
        sys.exit(f"{path.name} was not published: it is {revision.status}. {revision.error}")
    return {"seconds": seconds, "cpu": time.process_time() - cpu, "count": claims}


def peak_megabytes(who: int) -> float:
    return resource.getrusage(who).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def report(pages: int, rows: int, read_only: bool) -> None:
    counted = "blocks" if read_only else "claims"
    print(f"{'file':>14}{counted:>9}{'seconds':>9}{'ms each':>9}{'of CPU':>9}{'worker MB':>11}{'reader MB':>11}")
    with tempfile.TemporaryDirectory() as folder:
        for name, unit, full, write in (
            ("manual.pdf", "pages", pages, write_pdf),
            ("orders.xlsx", "rows", rows, write_sheet),
        ):
            for size in filter(None, (round(full * share) for share in SHARES)):
                write(path := Path(folder, name), size)
                # A process for each, or one file's peak would hide the next one's.
                command = [sys.executable, __file__, "--file", str(path), *["--read-only"] * read_only]
                result = json.loads(subprocess.check_output(command).splitlines()[-1])
                print(
                    f"{f'{size:,} {unit}':>14}{result['count']:>9,}{result['seconds']:>9.1f}"
                    f"{1000 * result['seconds'] / size:>9.2f}{1000 * result['cpu'] / size:>9.2f}"
                    f"{result['worker']:>11.0f}{result['reader']:>11.0f}",
                    flush=True,
                )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=500)
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--read-only", action="store_true", help="read the files, and do not compile them")
    parser.add_argument("--file", type=Path, help="measure only this file, and print JSON")
    options = parser.parse_args()
    if options.file:
        measured = (read_alone if options.read_only else compile_file)(options.file)
        print(json.dumps(measured | {"worker": peak_megabytes(resource.RUSAGE_SELF)}))
    else:
        report(options.pages, options.rows, options.read_only)
