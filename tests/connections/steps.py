def connect(team, place, **fields):
    made = send(team, {"groups": []} | place.settings() | fields)
    assert made.status_code == 202, made.content
    team.work()
    return team.get(f"connections/{made.json()['id']}/")


def send(team, settings):
    return team.client.post("/api/v1/connections/", settings, content_type="application/json")


def sync(team, connection, **fields):
    team.post(f"connections/{connection['id']}/sync/", **fields)
    return team.get(f"connections/{connection['id']}/")


def sources(team):
    return {source["name"]: source for source in team.all("sources/")}


def left_out(connection):
    return {each["name"]: each["reason"] for each in connection["left_out"]}
