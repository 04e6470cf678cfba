"""Whatever a source or a user writes stays text, on every screen."""

from html import escape
from urllib.parse import urldefrag, urljoin

HOSTILE = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "![pixel](//example.org/pixel.png)",
    "[[elsewhere|click]]",
    "{#claim-forged}",
    "[click](javascript:alert(1))",
    "<javascript:alert(1)>",
]


def crawl(visitor, *starts):
    """Every screen of a wiki that links and citation marks lead to. One with a query is opened but not left."""
    screens, waiting = {}, [visitor.open(start).url for start in starts]
    while waiting:
        if (url := waiting.pop()) not in screens:
            screens[url] = screen = visitor.open(url)
            links = (
                []
                if "?" in url
                else screen.root.xpath("//main//a[not(@download)]/@href | //nav/a/@href | //main//@hx-get")
            )
            assert all(link.startswith(("/", "?", "#")) and not link.startswith("//") for link in links), url
            targets = (urldefrag(urljoin(url, link)).url for link in links)
            waiting += [target for target in targets if target.startswith("/t/")]
    return screens.values()


def assert_inert(screen):
    assert screen.status == 200, screen.url
    assert screen.root.xpath("//body//script | //script[not(@src)] | //img | //style | //@style") == [], screen.url
    assert screen.root.xpath("//@*[starts-with(name(), 'on')] | //*[@id='claim-forged']") == []
    assert screen.root.xpath("//a[contains(@href, 'elsewhere/') or starts-with(@href, 'javascript')]") == []


def test_markup_in_titles_names_sentences_and_questions_stays_text(team, owner):
    hostile = " ".join(HOSTILE)
    written, name = escape(hostile), f"{hostile}.html"
    document = (
        f"<h1>Title {written}</h1><h2>Section {written}</h2><p>The banner shows {written} for DAYS days.</p>"
        f"<table><tr><th>Item</th><th>Label {written}</th></tr><tr><td>Door</td><td>{written}</td></tr></table>"
    )
    team.upload(name, document.replace("DAYS", "5"))
    team.policy("balanced")
    team.upload(name, document.replace("DAYS", "9"))
    reply = owner.open("ask/").press("Ask", question=f"What does the banner show? {hostile}")
    for screen in (reply, owner.open("search/", q=hostile), *crawl(owner, "")):
        assert_inert(screen)
    page = owner.open("pages/").follow(f"Title {hostile}")
    for shown in (
        f"Title {hostile}",
        f"Section {hostile}",
        f"The banner shows {hostile} for 5 days.",
        f"Door {hostile}",
    ):
        assert shown in page.text
    decided = owner.open(f"candidates/{team.pending()[0]['id']}/")
    for screen in (decided.press("Approve", reason=hostile), owner.open(decided.url)):
        assert_inert(screen)
    assert hostile in screen.texts("facts")[0]


def test_a_sources_own_links_survive_only_if_they_lead_to_the_web(team, owner):
    team.upload(
        "links.html",
        '<h1>Links</h1><p>Staff read <a href="javascript:alert(1)">the rota</a> before'
        ' <a href="https://example.org/news">the news</a> each morning.</p>',
    )
    assert owner.open("pages/links/").root.xpath("//article//p/a/@href") == ["https://example.org/news"]
