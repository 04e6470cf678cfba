"""What a one-sentence edit of a 100-page source costs, against its first compile. File reading is left out.

.venv/bin/python benchmarks/revision_cost.py FOLDER_OF_MARKDOWN
"""

import io
import re
import statistics
import sys
import time
from pathlib import Path

from scratch import scratch_tenant, work_off

WORDS = 100 * 500  # a hundred pages
EDITS = 9
EDITED = "The loading bay closes after {} minutes."


def long_source(folder: Path) -> str:
    """The folder's documents as the chapters of one, with a sentence to edit near the top."""
    chapters, words = [f"# Manual\n\n{EDITED}"], 0
    for path in sorted(folder.rglob("*.md")):
        body = re.sub(r"\A---\n.*?\n---\n", "", path.read_text(), flags=re.S)
        chapters.append(f"## {path.stem}\n\n" + re.sub(r"(?m)^#", "##", body))
        if (words := words + len(body.split())) >= WORDS:
            return "\n\n".join(chapters)
    sys.exit(f"{folder} holds {words:,} words of Markdown; {WORDS:,} are needed.")


def measure(tenant: int, text: str) -> None:
    from curation.models import Policy, Preset
    from sources.actions import upload
    from tenants import jobs
    from tenants.actors import COMMAND_LINE
    from tenants.scope import tenant_scope
    from wiki.clocks import Moment, in_force

    with tenant_scope(tenant):
        Policy.objects.create(preset=Preset.AUTOMATIC)

    def seconds_to_publish(minutes: int) -> float:
        with tenant_scope(tenant):
            upload("manual.md", io.BytesIO(text.replace(EDITED, EDITED.format(minutes)).encode()), actor=COMMAND_LINE)
        jobs.run_next()  # reads the file
        start = time.perf_counter()
        work_off()
        seconds = time.perf_counter() - start
        with tenant_scope(tenant):
            published = in_force(Moment.at()).get(wording__quote__startswith=EDITED[:20])
            assert published.wording.quote == EDITED.format(minutes)
        return seconds

    first = seconds_to_publish(5)
    edits = [seconds_to_publish(10 ** (1 + n % 2) + n) for n in range(EDITS)]  # each shifts every later offset
    with tenant_scope(tenant):
        claims = in_force(Moment.at()).count()
    edit = statistics.median(edits)
    print(f"{claims:,} claims. First compile {first:.1f} s. Edits: {', '.join(f'{s:.2f}' for s in edits)} s.")
    print(f"The median edit costs {edit / first:.1%} of the first compile.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    source = long_source(Path(sys.argv[1]))
    with scratch_tenant() as scratch:
        measure(scratch, source)
