"""Give a source another name. Its revisions, claims and anchors stay, and so do editors' decisions."""

from django.db.models import F, Func, Value

from curation.models import OF_STATEMENTS, Decision, Kind
from curation.operations import Topic
from curation.planning.desk import Desk
from curation.planning.extracts import extract_of
from curation.review import access
from curation.review.actions import propose
from sources.actions import check_folder, lock_name
from sources.archives import members_of
from sources.language.names import link_key
from sources.models import Revision, Source
from sources.names import clean_name
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.llm.models import Reply, Usage
from tenants.viewers import reading_everything
from wiki.clocks import Moment, in_force
from wiki.store.pages import page_named


@reading_everything()
def rename_source(source: Source, name: str, *, actor: Actor) -> None:
    """An archive's files are renamed with it."""
    name = clean_name(name)
    check_folder(name)
    renamed = {each: clean_name(name + each.name.removeprefix(source.name)) for each in (source, *members_of(source))}
    for either in sorted({*renamed.values(), *(each.name for each in renamed)}):
        lock_name(either)
    if taken := Source.objects.filter(name__in=renamed.values()).first():
        raise Refusal(f"Another source is called {taken.name}.")
    desk = Desk.take()
    for each, new in renamed.items():
        _rename(each, new, actor)
    access.follow_new_names(list(renamed), actor, desk)
    _lead_links_to(source, desk, actor)


def _rename(source: Source, name: str, actor: Actor) -> None:
    rejections = list(Decision.ever.filter(source=source, verdict__in=OF_STATEMENTS))
    before = _fingerprints(source) if rejections else []
    # Erasure finds these by the source's name.
    Usage.objects.filter(source=source.name).update(source=name)
    replaced = Func(F("sources"), Value(source.name), Value(name), function="array_replace")
    Reply.objects.filter(sources__contains=[source.name]).update(sources=replaced)
    source.name = name
    actor.signs(source).save(update_fields=["name"])
    # A row's fingerprint holds its source's name.
    now = dict(zip(before, _fingerprints(source) if rejections else [], strict=True))
    for rejection in rejections:
        rejection.key = now.get(rejection.key, rejection.key)
    Decision.ever.bulk_update(rejections, ["key"], batch_size=1000)


def _fingerprints(source: Source) -> list[str]:
    compiled = Revision.objects.filter(source=source, compilation__isnull=False).order_by("number")
    return [statement.fingerprint for revision in compiled for statement in extract_of(revision).statements]


def _lead_links_to(source: Source, desk: Desk, actor: Actor) -> None:
    """Links to the old name go on working. Those to the new one start to."""
    first = in_force(Moment.at()).filter(source=source).select_related("page").order_by("start").first()
    if first and (key := link_key(source.name)) and not page_named(key):
        operation = Topic(page=first.page_id, title=first.page.title, keys=(key,))
        propose(
            Kind.TOPIC, [operation], f"Lead links to {source.name} to {first.page.title}", desk, actor, source=source
        )
