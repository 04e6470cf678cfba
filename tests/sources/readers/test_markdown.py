import pytest

from tests.sources.readers.helpers import headings, items, origin, outline, parse, rows, skips, texts


def markdown(source):
    return parse("a.md", source)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Some **bold**, _slanted_ and `a*b` &amp; more.", "Some bold, slanted and a*b & more."),
        ("Cafe\u0301\u200b  au\xa0lait", "Café au lait"),
        ("Ask <software name> for <date> or <title>.", "Ask <software name> for <date> or <title>."),
        ("<your name here>\nsigns it.", "<your name here> signs it."),
        ('Press <kbd>Enter</kbd><br>now <span class="x">please</span>.', "Press Enter now please."),
        ('[Go](/x){:target="_blank"} on.\n{: .note}', "Go on."),
        ("## Leave {#leave}", "Leave"),
        ("- [x] Done", "Ticked: Done"),
        ("> [!WARNING]\n> Mind the gap.", "Warning: Mind the gap."),
        ("Keep it secret.** Use 2**8 or 2 ** 8.", "Keep it secret. Use 2**8 or 2 ** 8."),
        ("It covers 10<sup>2</sup> m.", "It covers 10² m."),
        ("年假是\n二十天。", "年假是二十天。"),
        ('Ask in {% slack_channel "dc" %}.', "Ask in #dc."),
        ('Ask {% slack_channel\n  "ops" "the team" %}.', "Ask the team."),
        ('{% include "steps.html"\n   step: 2 %}\nGo.', "Go."),
        ("{% if a %}Yes{% endif %}, {{< param 'ten' >}}.", "Yes, ten."),
        ("Write `{{ name }}` or {% raw %}{{ x }}{% endraw %}.", "Write {{ name }} or {{ x }}."),
    ],
)
def test_markup_leaves_only_what_a_reader_would_see(source, text):
    assert texts(markdown(source)) == [text]


@pytest.mark.parametrize(
    ("source", "link"),
    [
        ("[the café](/café?a=1&b=2)", ("the café", "/café?a=1&b=2")),
        ('[x]({% page "/travel-101/" %})', ("x", "/travel-101/")),
        ('[x]({{< ref "a.md" >}})', ("x", "a.md")),
        ("[x]({{ site.baseurl }}/leave/)", ("x", "/leave/")),
        ('[x][r]\n\n[r]: {% page "/a/" %}', ("x", "/a/")),
        ("\\[x](/a b/)", ("x", "/a b/")),
        ('\\[x\ny]({% page "/a/" %})', ("x y", "/a/")),
        ("See [[Sick leave|illness]].", ("illness", "Sick leave")),
        ('<a href="{% page "/a/" %}">**x**</a>', ("x", "/a/")),
    ],
)
def test_links_keep_their_label_and_target(source, link):
    (block,) = markdown(source).blocks
    assert block.links == (link,)


def test_what_is_not_content_is_skipped_with_a_reason():
    document = markdown(
        'It is ~~10~~ 12 days {{ page.unit }}\n\n![A map](m.png) {% image "a.png" "A chart" %}\n\n'
        "<!-- check -->\n\n{% comment %}\nold\n\nrule\n{% endcomment %}\n\n[//]: # (later)"
    )
    assert texts(document) == ["It is 12 days"]
    assert skips(document) == [
        ("struck out", "10"),
        ("template tag", "page.unit"),
        ("image", "A map"),
        ("image", "A chart"),
        ("comment", "check"),
        ("comment", "old rule"),
        ("comment", "later"),
    ]


def test_marks_survive_front_matter_and_constructs_that_span_lines():
    document = markdown('---\ntitle: T\n---\none {% x\n"y" %} `a\nb` c\ntwo\\\nthree\n\n> four\n> five')
    assert [origin(document, word) for word in ("one", "two", "three", "five")] == [4, 7, 8, 11]


def test_lists_keep_their_nesting_numbers_and_further_paragraphs():
    document = markdown("4. Four\n\n   More.\n   - Inner\n7. Seven\n\nThen:\n\n1. A\n1. B")
    assert items(document) == [(1, 4, "Four"), (2, None, "Inner"), (1, 7, "Seven"), (1, 1, "A"), (1, 2, "B")]
    assert (document.blocks[1].kind, document.blocks[1].level) == ("paragraph", 1)


def test_a_short_bold_paragraph_is_a_heading_below_the_current_one():
    document = markdown("## Leave\n\n**Sick days**\n\n**Who pays?**\n\n**Never lie.**\n\n**Note:**")
    assert headings(document) == [(2, "Leave"), (3, "Sick days"), (3, "Who pays?")]


def test_turns_and_labelled_lines_are_separate_but_wrapped_prose_is_not():
    assert texts(markdown("Maria: hello\nJohn: hi,\nand bye\n**Cost:** 5")) == [
        "Maria: hello",
        "John: hi, and bye",
        "Cost: 5",
    ]
    assert texts(markdown("Send it to\nHuman Resources: they file it.")) == [
        "Send it to Human Resources: they file it."
    ]


def test_table_rows_carry_their_columns():
    document = markdown("| Grade | Days |\n|-|-|\n| **A** | 20 |\n| B | |")
    assert outline(document)[:2] == [("header", "Grade | Days"), ("row", "A | 20")]
    assert rows(document) == [(("Grade", "Days"), ("A", "20")), (("Grade", "Days"), ("B", ""))]


def test_html_with_blank_lines_and_indentation_is_not_code():
    document = markdown(
        "<table>\n  <tr>\n\n    <td>Site</td>\n\n    <td>\n\n      [Oslo](/o)\n\n    </td></tr>\n</table>\n\n    x = 1"
    )
    assert outline(document) == [("row", "Site | Oslo"), ("code", "x = 1")]
    assert origin(document, "Oslo") == 8


def test_markdown_inside_an_html_block_is_parsed():
    assert outline(markdown("<div>\n## Pay\n- Monthly\n</div>")) == [("heading", "Pay"), ("item", "Monthly")]


def test_code_is_kept_as_written():
    document = markdown("```\n{% page %}\n  <b>[[x]]\n```")
    assert outline(document) == [("code", "{% page %}\n  <b>[[x]]")]
    assert origin(document, "<b>") == 3


def test_footnotes_lose_their_marks_and_keep_their_text():
    assert texts(markdown("Paid[^1].\n\n[^1]: Mostly\n[^b]: See HR.")) == ["Paid.", "Mostly", "See HR."]


def test_a_footnote_follows_the_text_that_refers_to_it():
    source = "# Badges\n\nThey cost £5[^fee].\n\n# Keys\n\nThey are free.\n\n[^fee]: Or *half*."
    assert texts(markdown(source)) == ["Badges", "They cost £5.", "Or half.", "Keys", "They are free."]


def test_a_paired_tag_gives_its_title_a_block():
    assert texts(markdown('{% alert "New rule" %}\nBook early.\n{% endalert %}')) == ["New rule", "Book early."]


def test_deep_nesting_loses_no_text():
    assert texts(markdown("> " * 200 + "deep\n\nafter"))[-1] == "after"
    assert texts(markdown("> " * 200 + "deep"))[0].endswith("deep")


def test_front_matter_keeps_scalars_and_lists_as_written():
    document = markdown(
        "---\nTitle: R&amp;D <em>pay</em>\ndate: 2024-02-30\nv: 1.10\ntags: [a, no]\nx: {y: 1}\n---\nHi"
    )
    assert document.title == "R&D pay"
    assert document.front_matter[1:] == (("date", "2024-02-30"), ("v", "1.10"), ("tags", "a"), ("tags", "no"))


def test_broken_front_matter_is_salvaged():
    document = markdown("---\ntitle: Leave: a guide\ntags: [a\n---\nBody")
    assert (document.title, texts(document)) == ("Leave: a guide", ["Body"])


def test_aliases_in_front_matter_do_not_multiply():
    levels = "".join(f"k{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(20))
    assert markdown(f"---\nk0: &a0 [x]\n{levels}---\nBody").front_matter == (("k0", "x"),)


@pytest.mark.parametrize("opening", ["Just prose.", "\nNote: this matters.\n"])
def test_a_leading_rule_is_not_front_matter(opening):
    assert texts(markdown(f"---\n{opening}\n---\nMore.")) == [opening.strip(), "More."]


def test_obsidians_own_syntax_leaves_only_what_it_shows():
    document = markdown(
        "Pay ==in full==. ^a1b2c3\n\n%%\nask `HR`\n\nfirst\n%%\n\n^table-1\n\nIf a == b == c, take x ^2\n\n"
        "![[Fees#Late]] ![[map.png|200]] [[hr/Login.gov#^id]]"
    )
    assert texts(document) == ["Pay in full.", "If a == b == c, take x ^2", "Fees > Late Login.gov"]
    links = [link.target for block in document.blocks for link in block.links]
    assert links == ["Fees#Late", "hr/Login.gov.md#^id"]
    assert origin(document, "take x") == 11
