"""From upload until published and searchable, against embedding the same sentences alone.

.venv/bin/python benchmarks/compile_speed.py [--home HOME] FOLDER_OR_QUESTION_SET...

Files go over HTTP, one after another, to a real `trail serve`. Then the server stops, and this process embeds the
texts that were indexed, with the same model and both cores.
"""

import argparse
import time
from pathlib import Path

from question_sets import QuestionSet
from served import Api, Host, scratch

from trail.runtime.startup import started


def files_in(folder: Path) -> dict[str, bytes]:
    if (folder / "corpus.jsonl").exists():
        return {document["name"]: document["text"].encode() for document in QuestionSet(folder).documents}
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def seconds_to_embed(slug: str) -> tuple[int, float]:
    from django.conf import settings

    from sources.language.embeddings import embedder
    from tenants.models import Tenant
    from tenants.scope import tenant_scope
    from wiki.models import Wording
    from wiki.store.indexing import searchable_text

    with tenant_scope(Tenant.objects.get(slug=slug).pk):
        texts = list({searchable_text(*row) for row in Wording.objects.values_list("title", "section", "text")})
    model = embedder(settings.EMBEDDING_MODEL)
    model.embed(texts[:32])
    began = time.monotonic()
    model.embed(texts)
    return len(texts), time.monotonic() - began


def main(folders: list[Path], home: Path | None) -> None:
    with scratch() as root, (host := Host(home or root / "home")).entered(), started(embeddings=True):
        for folder in folders:
            files, key = files_in(folder), host.tenant(folder.name)
            with host.serving() as url:
                Api(url, host.tenant(f"warm-{folder.name}")).warm_up()
                seconds = Api(url, key).seconds_to_import(files)
            count, alone = seconds_to_embed(folder.name)
            print(
                f"{folder.name}: {len(files):,} sources, {count:,} sentences. Compiled in {seconds:.1f} s, "
                f"embedded alone in {alone:.1f} s: {seconds / alone:.2f} times.",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--home", type=lambda name: Path(name).resolve(), help="keep the wikis, for other benchmarks")
    main(**vars(parser.parse_args()))
