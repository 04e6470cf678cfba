import gzip

from tests.connections.steps import connect, left_out, sources, sync


def test_a_page_is_fetched_only_when_it_may_have_changed(team, mapped_site):
    site = mapped_site
    site.publish("/staff/parking", "Staff parking costs $4 a day.", "2020-01-01")
    site.publish("/staff/lunch", "Lunch is at noon.")
    site.publish("/staffing", "This is outside.")
    index = f"<sitemapindex><sitemap><loc>{site.url}/pages.xml.gz</loc></sitemap></sitemapindex>"
    site.replies = {"/index.xml": (200, index.encode(), {}), "/pages.xml.gz": (200, gzip.compress(site.sitemap()), {})}
    connection = connect(team, site, url=f"{site.url}/index.xml", path="/staff")
    assert team.quotes() == ["Lunch is at noon.", "Staff parking costs $4 a day."]
    assert team.claim("noon")["citations"][0]["link"] == f"{site.url}/staff/lunch"
    assert sync(team, connection)["error"] == "" and len(site.fetched) == 2
    site.publish("/staff/parking", "Staff parking costs $6 a day.", "2021-01-01")
    site.publish("/staff/lunch", "Lunch is at 1 pm.")
    site.replies["/pages.xml.gz"] = 200, gzip.compress(site.sitemap()), {}
    sync(team, connection)
    assert team.quotes() == ["Lunch is at 1 pm.", "Staff parking costs $6 a day."]
    site.replies["/pages.xml.gz"] = 404, b"", {}
    assert "not found" in sync(team, connection)["error"] and len(team.quotes()) == 2


def test_only_the_site_itself_says_that_a_page_has_gone_or_moved(team, mapped_site):
    site = mapped_site
    for path, text in {"/gym": "The gym is free.", "/lunch": "Lunch is at noon.", "/lab": "Coats are worn."}.items():
        site.publish(path, text)
    connection, quotes, before = connect(team, site), team.quotes(), {each["id"] for each in sources(team).values()}
    for broken in (b"", site.sitemap()[:-20], b"<html><p>Sign in</p></html>", b"<urlset/>"):
        site.replies = {"/sitemap.xml": (200, broken, {})}
        assert sync(team, connection)["error"] and team.quotes() == quotes
    site.replies = {"/lab": (200, b"<h1>Page not found</h1>", {"Content_Type": "text/html"})}
    del site.listed["/gym"]
    reasons = " ".join(left_out(sync(team, connection)).values())
    assert "still there" in reasons and "error or sign-in page" in reasons and team.quotes() == quotes
    del site.pages["/gym"], site.listed["/lunch"]
    site.pages["/meals"], site.listed["/meals"] = site.pages["/lunch"], ""
    site.replies = {"/lunch": (301, b"", {"Location": "/meals"})}
    assert sync(team, connection)["error"] == "" and team.quotes() == ["Coats are worn.", "Lunch is at noon."]
    assert {each["id"] for each in sources(team).values()} == before
    assert team.claim("noon")["citations"][0]["source"].endswith("/meals.html")
    site.replies = {"/lab": (200, b"<h1>Page not found</h1><p>The lab has shut.</p>", {"Content_Type": "text/html"})}
    assert sync(team, connection, accept=True)["error"] == "" and team.claims("has shut")
