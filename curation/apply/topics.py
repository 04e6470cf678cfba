from curation.desk import Desk
from curation.models import Candidate
from curation.operations import Operation
from sources.language.terms import name_key
from wiki.models import Page
from wiki.writing import pages
from wiki.writing.change import Change


def name_pages(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    for operation in operations:
        # A source may have brought a page of this name since the topic was proposed.
        page = Page.objects.filter(pk=operation.page or 0).first() or pages.page_named(name_key(operation.title))
        page = page or pages.create_page(operation.title, change)
        for key in operation.keys:
            pages.add_alias(page, key, change)
