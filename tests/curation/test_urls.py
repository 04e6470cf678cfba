import re
from datetime import timedelta
from io import BytesIO
from ipaddress import ip_network
from types import SimpleNamespace

import pytest
from django.db.models import F
from django.utils import timezone

from curation.connectors.places.error_pages import doubt, outline
from curation.connectors.scheduling import start_due_syncs
from curation.connectors.upgrading import finish_upgrade
from curation.models import Connection, SyncedFile
from sources.actions import upload
from sources.models import Revision
from sources.readers import read
from tenants.actors import Actor
from tests.llm.loopback import serving
from tests.trail.test_erasure import erase, where_found
from tests.web.visitor import Visitor
from trail.transfer import older_exports

RULES = " ".join(f"Lockers on the {side} side are emptied by the porter every single week." for side in "NESW")


def page(price=4, clock="09:00"):
    return f"<h1>Parking</h1><p>Parking costs ${price} a day.</p><p>{RULES}</p><footer>Made at {clock}</footer>"


@pytest.fixture
def site(team, settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    site = SimpleNamespace(status=200, body=page(), headers={"Content_Type": "text/html"}, requests=[])

    def respond(handler):
        site.requests.append(handler.headers)
        handler.begin(site.status, **site.headers)
        handler.wfile.write(site.body.encode() if isinstance(site.body, str) else site.body)

    with serving(respond) as site.url:
        yield site
    with team.scope():
        SyncedFile.objects.all().delete()
        Connection.objects.all().delete()


def follow(team, url, **fields):
    return team.get(f"urls/{team.post('urls/', url=url, **fields)['id']}/")


def refetch(team, address, **fields):
    team.post(f"urls/{address['id']}/fetch/", **fields)
    return team.get(f"urls/{address['id']}/")


def revisions(team):
    with team.scope():
        return Revision.objects.count()


def test_only_a_changed_text_makes_a_revision(team, site):
    address = follow(team, f"{site.url}/staff/parking.php?lang=en#top")
    assert re.search(r"/staff/parking\.php \(\w{8}\)\.html$", team.get(f"sources/{address['source']}/")["name"])
    site.body, site.headers["ETag"] = page(clock="10:00"), '"2"'
    refetch(team, address)
    site.status, site.body = 304, ""
    assert refetch(team, address)["error"] == "" and site.requests[-1]["If-None-Match"] == '"2"'
    assert revisions(team) == 1
    site.status, site.body = 200, page(price=5)
    refetch(team, address)
    assert team.claim("costs")["text"].endswith("$5 a day.") and revisions(team) == 2


def test_an_error_page_never_replaces_a_good_one_unless_an_editor_takes_it(team, site):
    address = follow(team, f"{site.url}/parking")
    for site.status, site.body in ((503, page(price=9)), (200, ""), (200, "<h1>Seite fehlt</h1><p>Leider weg.</p>")):
        assert refetch(team, address)["error"] and revisions(team) == 1
    with team.scope():
        Connection.objects.update(failing_since=timezone.now() - timedelta(days=3))
    team.post("lint/")
    assert "has not been refreshed" in team.all("findings/", kind="stale")[0]["summary"]
    Visitor(team).open("sources/").follow("Web addresses").press("Take it anyway")
    team.work()
    assert team.quotes() == ["Leider weg."] and team.get(f"urls/{address['id']}/")["failing_since"] is None


def judged(html, reached="/hr/parking", good=None):
    new, good = (
        text and outline(read("a.html", text.encode()), text.encode(), is_web_page=True) for text in (html, good)
    )
    return doubt(new, good, asked="https://example.org/hr/parking", reached=f"https://example.org{reached}")


@pytest.mark.parametrize(
    "html",
    [
        "<title>404 Not Found</title><p>nginx</p>",
        "<title>Page not found | Acme</title><p>Try the search.</p>",
        "<h1>Sorry, we couldn’t find that page.</h1>",
        "<h1>Acme</h1><p>The page you are looking for has moved.</p>",
        "<h1>Anmelden</h1><form><input name=p type='password'></form>",
        "<title>Sign in to your account</title><p>Email</p>",
        "<title>Just a moment...</title><p>Wait.</p>",
        "<title>App</title><noscript>Scripts are needed.</noscript><div id=root></div>",
        "<p>Access denied</p>",
    ],
)
def test_soft_errors_are_known_even_at_the_first_fetch(html):
    assert judged(html)


@pytest.mark.parametrize(
    "html",
    [
        page(),
        "<h1>How to sign in</h1><p>Use your badge.</p>",
        "<h1>Boiler maintenance</h1><p>It is serviced in May.</p>",
        "<h1>Room 404</h1><p>It seats ten.</p>",
        "<title>Acme | 500</title><h1>Plan</h1>" + f"<p>{RULES}</p>" * 4 + "<input type=password>",
    ],
)
def test_pages_that_only_sound_like_errors_are_taken(html):
    assert not judged(html)


def test_a_redirect_to_the_front_page_or_to_signing_in_is_no_move():
    other = page().replace("Parking", "Welcome")
    assert judged(other, "/", page()) and judged(other, "/sso/start", page())
    assert not judged(page(price=5), "/estates/parking", page())


def test_the_schedule_fetches_what_is_due_and_leaves_a_retraction_alone(team, site):
    addresses = [follow(team, f"{site.url}/{n}", every_hours=hours) for n, hours in enumerate((1, 1, 24))]
    team.retract({"id": addresses[1]["source"]})
    with team.scope():
        Connection.objects.update(next_at=F("next_at") - timedelta(hours=2))
    start_due_syncs()
    start_due_syncs()
    assert team.get("status/")["active_jobs"] == 1
    team.work()


def test_a_source_shows_that_its_address_fails_or_rests_and_a_fetch_does_not_undo_a_retraction(team, site):
    address, owner = follow(team, site.url), Visitor(team)
    source = f"sources/{address['source']}/"
    site.status = 503
    refetch(team, address)
    assert "failing since" in owner.open(source).text and "503" in team.get(source)["address"]["error"]
    team.retract({"id": address["source"]})
    assert "no longer fetched" in owner.open(source).text and team.get(source)["address"]["is_paused"]
    assert "every 24 hours" not in owner.open(source).follow("See the followed addresses").texts("address")[0]
    site.status, site.body = 200, page(price=5)
    refetch(team, address)
    assert not team.claims() and "had been retracted" in team.pending()[0]["reason"]


def test_the_form_takes_a_name_and_the_header_gives_the_encoding(team, site):
    site.body, site.headers = "Цена: 5 руб.".encode("koi8-r"), {"Content_Type": "text/plain; charset=KOI8-R"}
    Visitor(team).open("sources/").follow("Web addresses").press("Follow", url=f"{site.url}/get?id=7", name="prices")
    team.work()
    assert [source["name"] for source in team.all("sources/")] == ["prices.txt"] and team.quotes() == ["Цена: 5 руб."]
    assert team.send("post", "urls/", url=f"{site.url}/other", name="prices.txt").status_code == 400


def test_a_source_has_one_feeder_and_a_promoted_one_stays_compiled(team, site):
    address = follow(team, f"{site.url}/parking", compile=False)
    assert "name of its own" in follow(team, f"{site.url}/parking/")["error"] and not team.claims()
    team.post(f"sources/{address['source']}/promote/")
    site.body = page(price=5)
    refetch(team, address)
    assert team.claims("$5")
    team.send("delete", f"urls/{address['id']}/")
    assert refetch(team, team.all("urls/")[0])["source"] == address["source"]


def test_an_editor_has_addresses_and_no_other_connection_and_admins_are_not_told_of_them(team, site):
    editor = team.member()
    address = follow(editor, site.url)
    team.upload("pay.html", page(price=9), groups=[team.group("Board")])
    with team.scope():
        folder = Connection.objects.create(kind="folder", name="/notes", url="/notes")
    assert [each["id"] for each in team.all("connections/")] == [folder.pk]
    assert team.send("delete", f"urls/{folder.pk}/").status_code == 404
    assert team.send("get", f"connections/{address['id']}/").status_code == 404
    site.status = 503
    assert "503" in refetch(editor, address)["error"] and team.all("notices/") == []
    team.restrict({"id": address["source"]}, team.group("Estates"))
    assert editor.all("urls/") == []


def test_a_first_fetch_does_not_revise_a_source_that_is_hidden_from_its_editor(team, site):
    name = f"{site.url.removeprefix('http://')}/pay.html"
    team.upload(name, page(price=9), groups=[team.group("Board")])
    assert "You cannot add" in follow(team.member(), f"{site.url}/pay")["error"] and revisions(team) == 1


def test_a_bad_address_is_refused_and_a_private_one_is_not_reached(team, site, settings):
    for url in ("parking", f"{site.url}/a b", site.url.replace("//", "//me:secret@"), "http://[bad"):
        assert team.send("post", "urls/", url=url).status_code == 400
    settings.ALLOWED_NETWORKS = []
    assert "private network" in follow(team, site.url)["error"] and site.requests == []


def test_a_token_in_the_query_is_shown_to_admins_alone(team, site):
    site.body = f"<p>Parking costs $4 a day.</p><p>{RULES}</p>"  # with no title, it is titled by its name
    address = follow(team, f"{site.url}/parking?token=s3cr3tvalue")
    assert "s3cr3tvalue" in address["url"]
    editor = Visitor(team, "editor")
    team.client = team.client_with("editor")
    seen = [team.all(f"{route}/") for route in ("urls", "sources", "claims", "pages", "feed", "changesets")]
    seen += [editor.open(path).text for path in ("", "sources/", f"sources/{address['source']}/", "log/")]
    assert "s3cr3t" not in str(seen)


def test_an_erased_source_takes_its_address_out_of_the_audit_log(team, site):
    source = team.get(f"sources/{follow(team, f'{site.url}/cases/quentin')['source']}/")
    assert "quentin" in str(team.all("audit/", kind="address"))
    erase(team, source)
    assert "quentin" not in str(team.all("audit/"))


def test_a_token_that_an_earlier_release_put_in_a_name_is_taken_out_of_everything(team, tmp_path):
    content = BytesIO(b"<p>Parking costs $4 a day.</p>")
    with team.scope():
        upload("intranet.example.org/parking token=qzs3cr3tvalue.html", content, actor=Actor("ana (by URL)"))
    team.work()
    anchor = team.claim("$4")["anchor"]
    assert where_found(["qzs3cr3t"], team, tmp_path)
    with team.scope():
        older_exports.finish(migrations=set(older_exports.MENDING) - {"curation.0011_conceal_queries"})
    finish_upgrade()
    assert where_found(["qzs3cr3t"], team, tmp_path) == set()
    assert team.claim("$4")["anchor"] == anchor
