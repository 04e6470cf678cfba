"""A page's tree, and what is written from it and read back into it. No database is needed."""

import lxml.html
from hypothesis import given, settings
from hypothesis import strategies as st

from wiki.pages.html import to_html
from wiki.pages.markdown import to_markdown
from wiki.pages.parsing import parse_page
from wiki.pages.tree import (
    ClaimLink,
    ClaimText,
    Code,
    Emphasis,
    ItemList,
    ListItem,
    PageLink,
    PageRow,
    PageTable,
    PageTree,
    Paragraph,
    Prose,
    Reference,
    Section,
    UnlinkedName,
    WebLink,
    in_sections,
)

MARKUP = [*"\\`*_[]()<>|{}~#!&+=-.:a1 é語", "&amp;", "1. ", "- ", "---", "{#claim-x}", "[[a|b]]", "*(disputed)*", "<b>"]
texts = st.lists(st.sampled_from(MARKUP), min_size=1, max_size=6).map("".join).map(str.strip).filter(bool)
anchors = st.sampled_from(["claim-1", "claim-2f"])
page_links = st.builds(PageLink, st.sampled_from(["gym", "知识库"]), texts)
links = page_links | st.builds(WebLink, st.sampled_from(["https://example.org/a_b?c=1&d=%20", "tel:+1"]), texts)
links |= st.builds(ClaimLink, anchors, texts)
phrases = st.tuples(texts) | st.tuples(links) | st.tuples(texts, links, texts) | st.tuples(links, links)
code = st.tuples(st.lists(texts, min_size=1, max_size=3).map("\n".join).map(Code))
references = st.lists(st.builds(Reference, anchors, st.just("(1)")), min_size=1, max_size=2).map(tuple)


def several(strategy, most=3):
    return st.lists(strategy, min_size=1, max_size=most).map(tuple)


paragraphs = st.one_of(
    several(st.builds(ClaimText, phrases | code, anchors, st.booleans())),
    st.tuples(st.builds(ClaimText, phrases, anchors, st.booleans(), page_links)),
    st.tuples(st.builds(ClaimText, phrases, st.just(""), st.just(True))),
    several(st.builds(Prose, phrases, references)),
    st.tuples(st.builds(Prose, phrases | st.just((Emphasis("It is stale."),)))),
).map(Paragraph)


def lists_of(inner_blocks):
    def item(opening, number, blocks):
        return ListItem(opening, None, blocks, number) if isinstance(number, str) else ListItem(opening, number, blocks)

    return several(st.builds(item, paragraphs, st.none() | st.integers(-1, 120) | texts, inner_blocks)).map(ItemList)


lists = st.recursive(
    lists_of(st.just(())),
    lambda inner: lists_of(st.tuples(inner) | st.tuples(paragraphs) | st.tuples(paragraphs, inner, paragraphs)),
    max_leaves=3,
)
rows = st.builds(PageRow, several(phrases | st.just(())), anchors, st.booleans())
tables = st.builds(PageTable, st.tuples(*[texts | st.just("")] * 3), several(rows))
headings = st.builds(Section, st.integers(1, 6), st.tuples(texts | page_links))
# Two lists in a row are one list in Markdown, so a heading comes before each.
parts = st.tuples(headings, lists, paragraphs) | st.tuples(headings, lists, tables) | st.tuples(paragraphs, tables)
trees = several(parts, 2).map(lambda found: PageTree(in_sections(block for part in found for block in part)))


def html_of(tree, flags=None):
    html, _ = to_html(tree, flags or {}, page_url="/pages/{}/".format, claim_url="/claims/{}/".format)
    return lxml.html.fragment_fromstring(html, create_parent=True)


@settings(max_examples=80)
@given(trees)
def test_a_tree_comes_back_whole_from_its_markdown_and_its_text_is_never_markup(tree):
    assert parse_page(to_markdown(tree)) == tree
    html = html_of(tree)
    assert html.xpath("//button/@id") == tree.anchors
    assert html.xpath("//b") == []


def test_a_list_of_any_depth_keeps_its_claims():
    markdown = "".join(f"{'    ' * depth}2. Step. {{#claim-{depth}}}\n" for depth in range(30))
    tree = parse_page(markdown)
    assert (len(tree.anchors), to_markdown(tree)) == (30, markdown)


def test_sentences_without_anchors_and_unlinked_names_come_back_as_the_same_words():
    again = ClaimText(("See PD_", UnlinkedName("US"), "."), "")
    tree = PageTree((Paragraph((Prose(("(Step 2)",)), again, ClaimText(("- Go.",), "claim-1"))),))
    assert to_markdown(tree) == "(Step 2) See PD\\_US. \\- Go. {#claim-1}\n"
    assert parse_page(to_markdown(tree)).blocks == (Paragraph((ClaimText(("(Step 2) See PD_US. - Go.",), "claim-1"),)),)


def test_a_step_keeps_its_number_when_the_one_before_it_is_gone():
    html = html_of(parse_page("1. Lock up. {#claim-1}\n    2. Twice. {#claim-2}\n3. Leave. {#claim-3}\n"))
    assert (html.xpath("ol/li/@value"), html.xpath("ol/li/ol/li/@value")) == (["1", "3"], ["2"])


def test_a_written_sentence_carries_the_flags_of_the_claim_that_it_cites():
    tree = parse_page("It is open. [(1)](#claim-1)\n\nIt opens at 9. *(disputed)* {#claim-1}\n")
    written, claim = html_of(tree, {"claim-1": ["disputed", "stale"]})
    assert written.text_content() == "It is open.\N{NO-BREAK SPACE}1 disputed staleShow the evidence"
    assert claim.text_content().count("disputed") == 1
