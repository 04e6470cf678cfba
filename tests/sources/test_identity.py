"""What a document says of itself: its title, effective date and version, and whether it is a draft."""

from datetime import date
from itertools import pairwise

import openpyxl
import pytest

from sources import drafts, reading
from sources.dating import NO_DAYS, DatedUpload, Period, labelled_days, own_date, periods
from sources.document import Block, Document, Kind
from sources.readers import read
from sources.titles import title_of
from sources.versions import FileName, version_in
from tests.sources.readers.helpers import saved

RULE = "Staff get 25 days of leave."
MAY = date(2025, 5, 1)


def written(text):
    return read("a.md", text.encode(), "")


def with_furniture(text, reason="page header"):
    return Document((Block(Kind.SKIPPED, text, reason=reason), Block(Kind.PARAGRAPH, RULE)), "page")


def table(*rows):
    first, *rest = (f"| {row} |" for row in rows)
    return "\n".join([first, "|---" * first.count(" |") + "|", *rest]) + "\n\n"


def day_of(document):
    stated = own_date(document, "", "")
    return stated and stated.earliest


@pytest.mark.parametrize("reason", ["page header", "page footer"])
@pytest.mark.parametrize(
    "line",
    [
        "HR-04 | Version 2.1 | Effective date: 1 May 2025",
        "Leave Policy v2.1 Effective 1 May 2025 Page 3 of 9",
        "Rev. 2.1 – In force from 2025-05-01 – Review date: 1 May 2027",
        "Issue no: 2.1; Supersedes the edition effective 1 June 2020; Date effective: May 1, 2025",
    ],
)
def test_details_are_found_among_others_in_a_pages_header_or_footer(line, reason):
    document = with_furniture(line, reason)
    assert (day_of(document), version_in(document), labelled_days(document)) == (MAY, "2.1", [MAY])


@pytest.mark.parametrize(
    "control",
    [
        table("Version | Owner | Effective date", "3 | Legal | 1 May 2025"),
        table("Field | Value", "Version | 3", "Original effective date | 1 May 2019", "Effective date | 1 May 2025"),
        table("Owner | Legal | Version | 3", "Approved by | Board | Effective from | 1 May 2025"),
        table(
            "Version | Effective | Changes", "1 | 2 March 2020 | New", "3 | 1 May 2025 | Gifts", "2 | 9 May 2022 | -"
        ),
        table("Version | 3 | Status | Approved", "Next review | 1 May 2029 | Comes into force | 1st May 2025"),
        table("Version | 3", "Date of entry into force | 1 May 2025"),
        table("Document no. | F-1 | Issue | 3", "Date approved | 2 March 2025 | Date in force | 1 May 2025"),
        table("Version | 3", "Date valid from | 1 May 2025"),
        table("Version | 3", "Effectivity date | 1 May 2025"),
        table("Version | 3", "Operational from | 1 May 2025"),
        "Version: 3 | w.e.f. 1 May 2025\n\n",
        table("Version | 3", "Date this version takes effect | 1 May 2025"),
        table("Version | 3", "Effective date of this policy (dd/mm/yyyy) | 1 May 2025"),
        table("Version | 3", "Valid from / to | 1 May 2025 – 30 April 2027"),
        table("Version | 3", "Applies from | 1 May 2025"),
        table("Version: 3 | Effective date: 1 May 2025", "Owner: Legal | Ref: G-7"),
        "Owner: Legal · Version: 3 · Effective date: 1 May 2025\n\n",
        "Version 3\n\nEffective date\n\n1 May 2025\n\n",
    ],
)
def test_details_are_found_in_a_control_table_or_line(control):
    document = written(f"# Gifts\n\n{control}{RULE}")
    assert (day_of(document), version_in(document)) == (MAY, "3")


def test_a_control_table_may_close_a_long_document():
    document = written("# Gifts\n\n" + f"{RULE}\n\n" * 60 + table("Version | 3", "Effective date | 1 May 2025"))
    assert day_of(document) == MAY


@pytest.mark.parametrize(
    "text",
    [
        table("Supplier | Rate | Effective date", "Alder | 90 | 1 May 2025"),
        table("Title | Version | Effective date", "Leave | 1 | 1 May 2025", "Gifts | 2 | 1 June 2025"),
        table("Status | Effective date", "Draft | 1 May 2025", "Active | 1 June 2025"),
        "Effective 1 May 2025, parking is free for all staff and their visitors.",
        "Version 3 of the form is effective 1 May 2025.",
        "Previous effective date: 1 May 2025",
    ],
)
def test_the_dates_of_other_things_are_not_the_documents(text):
    document = written(f"# Rates\n\n{text}")
    assert not day_of(document) and not drafts.mark_in(document)


def test_two_effective_dates_hold_a_document():
    blocks = written("# Leave\n\nEffective date: 1 May 2025").blocks + with_furniture("Effective: 2 May 2020").blocks
    document = Document(blocks, "page")
    (hold,) = reading.remarks(document, own_date(document, "", ""))["holds"]
    assert day_of(document) == MAY and "2025-05-01 and 2020-05-02" in hold


@pytest.mark.parametrize(
    "opening",
    [
        "# Leave Policy (Draft)",
        "# DRAFT Leave Policy",
        "# Draft Leave Policy",
        "# Leave Policy – draft for comment",
        "# Draft: Leave Policy",
        "# DRAFT\n\n# Leave Policy",
        "# Leave Policy\n\n**DRAFT - not for circulation**",
        "# Leave Policy\n\nThis document is a draft, and binds nobody.",
        "# Leave Policy\n\nStatus: Awaiting approval",
        "# Leave Policy\n\nVersion: 0.3 (draft)",
        "# Leave Policy\n\n" + table("Owner | HR", "Status | Draft"),
        "---\ntitle: Leave Policy\ndraft: true\n---",
    ],
)
def test_a_draft_is_known_and_keeps_the_documents_title(opening):
    document = written(f"{opening}\n\n{RULE}")
    assert drafts.mark_in(document) and title_of(document, "a.md") == "Leave Policy"


@pytest.mark.parametrize(("text", "reason"), [("Draft", "watermark"), ("HR-04 DRAFT Page 1", "page footer")])
def test_a_draft_is_known_by_what_every_page_shows(text, reason):
    assert drafts.mark_in(with_furniture(text, reason)) == reason


@pytest.mark.parametrize(
    "opening",
    [
        "# 2010 NFL draft",
        "# Draft horses",
        "# Writing\n\n## Draft\n\nWrite it down.",
        "# Leave Policy\n\nDraft a letter to your manager.",
        "# Leave Policy\n\nStatus: Approved",
        "# Leave Policy\n\n" + table("Version | Status | Author", "0.1 | Draft | HR", "1.0 | Approved | HR"),
    ],
)
def test_the_word_alone_makes_no_draft(opening):
    document = written(f"{opening}\n\n{RULE}")
    assert not drafts.mark_in(document) and title_of(document, "a.md") == opening.splitlines()[0][2:]


def test_a_name_makes_a_draft_unless_the_document_is_about_one():
    def mark(name, title):
        return reading.marks(written(f"# {title}\n\n{RULE}"), **reading.marks_in_name(name))["draft_mark"]

    assert mark("leave_v2_draft.md", "Leave") and not mark("2010 NFL draft.md", "2010 NFL draft")


@pytest.mark.parametrize(
    "opening",
    [
        "# CONFIDENTIAL\n\n# Gift Policy",
        "---\ntitle: Microsoft Word - gifts7.docx\n---\n# Gift Policy",
        "## Document control\n\n" + table("Title | Gift Policy", "Owner | Legal", "Version | 2") + "## Small gifts",
    ],
)
def test_a_stamp_is_no_title(opening):
    assert title_of(written(f"{opening}\n\n{RULE}"), "g7.md") == "Gift Policy"


@pytest.mark.parametrize(
    "names",
    [
        ["policy_v1.docx", "policy_v2_draft.docx", "Policy V2.docx", "policy_v2_final.docx", "policy-v10.docx"],
        ["Leave policy 2023.pdf", "Leave policy 2024.pdf", "Leave policy 2024 (1).pdf"],
        ["DRAFT rota.xlsx", "rota.xlsx", "rota (1).xlsx", "rota FINAL.xlsx"],
    ],
)
def test_the_names_of_one_documents_editions_fall_in_order(names):
    assert len({FileName.of(name).document for name in names}) == 1
    assert all(FileName.of(a).order < FileName.of(b).order for a, b in pairwise(names))


@pytest.mark.parametrize(
    "names",
    [
        ["minutes 2024-01.md", "minutes 2024-02.md"],
        ["invoice_1.pdf", "invoice_2.pdf"],
        ["new starters.md", "starters.md"],
        ["north/leave_v1.md", "south/leave_v2.md"],
        ["v1.md", "v2.md"],
    ],
)
def test_other_names_are_other_documents(names):
    assert len({FileName.of(name).document for name in names}) == 2


def test_a_sites_name_is_no_part_of_a_title():
    page = f"<title>Gift Policy | Intranet</title><h1>Gift Policy</h1><p>{RULE}</p>"
    assert title_of(read("a.html", page.encode()), "a.html") == "Gift Policy"


def test_a_numbered_first_section_is_no_title():
    assert title_of(written(f"# 1. Purpose\n\n{RULE}\n\n# 2. Gifts"), "gift_policy.md") == "Gift policy"


def test_a_draft_applies_only_until_an_approved_upload_does():
    def upload(pk, year, *, is_draft=False):
        return DatedUpload(pk, date(year, 1, 1), MAY, is_draft=is_draft)

    uploads = [upload(1, 2020, is_draft=True), upload(2, 2030, is_draft=True), upload(3, 2024)]
    assert periods([*uploads, upload(4, 2026, is_draft=True)]) == {
        1: Period(date(2020, 1, 1), date(2024, 1, 1)),
        2: NO_DAYS,
        3: Period(date(2024, 1, 1)),
        4: NO_DAYS,
    }


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("**Westmere NHS Foundation Trust**\n\n**Leave Policy**", "Leave Policy"),
        ("# Alder Ltd\n\n# Finance Department\n\n# Leave Procedure", "Leave Procedure"),
        ("# Harbour Clinic\n\n## Leave policy", "Harbour Clinic"),
        ("# Trust Handbook\n\n# Leave Policy", "Trust Handbook"),
    ],
)
def test_the_organisations_name_over_a_title_is_not_the_title(opening, title):
    assert title_of(written(f"{opening}\n\n{RULE}"), "a.md") == title


@pytest.mark.parametrize(
    ("opening", "is_a_draft"),
    [
        ("---\nstatus: proposed\n---", True),
        ("Status: For approval", True),
        ("Status: ☒ Draft ☐ Approved", True),
        ("Status: ☐ Draft ☒ Approved", False),
    ],
)
def test_a_status_may_be_ticked_or_in_other_words(opening, is_a_draft):
    assert bool(drafts.mark_in(written(f"{opening}\n\n{RULE}"))) == is_a_draft


def test_a_sheets_printed_header_and_footer_give_its_details():
    book = openpyxl.Workbook()
    book.active.append([RULE])
    book.active.oddHeader.center.text = "&BDRAFT"
    book.active.oddFooter.left.text = "Eff. Date: 1 May 2025"
    document = read("a.xlsx", saved(book))
    assert (drafts.mark_in(document), day_of(document)) == ("page header", MAY)


@pytest.mark.parametrize(
    ("document", "is_held"),
    [
        (with_furniture("SUPERSEDED", "watermark"), True),
        (written(f"**Obsolete - do not use**\n\n{RULE}"), True),
        (written(table("Owner | Version | Status", "HR | 2 | Withdrawn on 1 May 2025") + RULE), True),
        (written(table("Version | Status", "1 | Superseded", "2 | Approved") + RULE), False),
        (written(f"Superseded by: none\n\n{RULE}"), False),
        (written(f"# Expired medicines\n\n{RULE}"), False),
    ],
)
def test_a_document_that_is_marked_as_withdrawn_waits_for_an_editor(document, is_held):
    assert bool(reading.remarks(document, None)["holds"]) == is_held
