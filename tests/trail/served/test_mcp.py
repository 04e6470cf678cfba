"""The official MCP client, against `trail mcp` over stdio and a real server's /mcp over HTTP."""

import asyncio
import base64
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tenants import actions
from tenants.models import Role

FEES = "# Fees\n\nStaff parking costs $4 a day.\n\n| Room | Price |\n|---|---|\n| Attic | $10 |\n| Cellar | $32 |\n"


@asynccontextmanager
async def over_http(server, key, **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=120, trust_env=False) as http,
        Client(streamable_http_client(f"{server.url}/mcp", http_client=http), **options) as client,
    ):
        yield client


def over_stdio(key, *arguments):
    variables = os.environ | {"TRAIL_API_KEY": key, "TRAIL_EMBEDDING_MODEL": "off", "NO_PROXY": "127.0.0.1"}
    command = str(Path(sys.executable).with_name("trail"))
    return Client(StdioServerParameters(command=command, args=["mcp", *arguments], env=variables))


async def drive_every_tool(connection):
    used = set()
    async with connection as client, asyncio.timeout(120):

        async def use(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            used.add(tool)
            return result.structured_content

        await use("add_source", name="fees.md", content=base64.b64encode(FEES.encode()).decode(), encoding="base64")
        while not (found := (await use("search", query="parking"))["results"]):
            await asyncio.sleep(0.2)
        assert found[0]["citations"][0]["quote"] == "Staff parking costs $4 a day."
        page = await use("read_page", slug=found[0]["page"])
        assert found[0]["anchor"] in page["markdown"] and page["next_offset"] is None
        parts, offset = [], 0
        while offset is not None:
            part = await use("read_page", slug=found[0]["page"], offset=offset, limit=70)
            parts, offset = [*parts, part["markdown"]], part["next_offset"]
        assert "".join(parts) == page["markdown"] and len(parts) > 1
        assert all(len(part) <= 70 and part.endswith("\n") for part in parts)
        assert "$4" in (await use("ask", question="What does staff parking cost?"))["answer"]
        assert (await use("run_query", query={"operation": "sum", "table": "Fees", "column": "Price"}))["value"] == 42
        (checked,) = (await use("check_draft", text="Staff parking costs $9 a day."))["results"]
        assert [claim["anchor"] for claim in checked["conflicts"]] == [found[0]["anchor"]]
        edit = await use("propose_edit", action="correct", target=found[0]["anchor"], text="Parking costs $5 a day.")
        assert edit["status"] == "pending"
        tools = (await client.list_tools()).tools
        assert used == {tool.name for tool in tools}
        assert {tool.name for tool in tools if tool.annotations.destructive_hint} == {"add_source", "propose_edit"}


def test_every_tool_works_over_stdio_with_no_server(new_team):
    team = new_team("balanced")
    asyncio.run(drive_every_tool(over_stdio(actions.create_key(team.owner, Role.EDITOR))))
    assert [candidate["kind"] for candidate in team.pending()] == ["edit"]


def test_every_tool_works_over_http(server, new_team):
    team = new_team("balanced")
    asyncio.run(drive_every_tool(over_http(server, actions.create_key(team.owner, Role.EDITOR))))
    assert [candidate["kind"] for candidate in team.pending()] == ["edit"]


@pytest.mark.parametrize("way", ["the older protocol over http", "stdio to a running server"])
def test_an_agent_can_do_no_more_than_its_key(server, team, way):
    key = actions.create_key(team.owner, Role.READER)
    calls = [
        ("add_source", {"name": "fees.md", "content": FEES}),
        ("read_page", {"slug": "../keys"}),
        ("ask", {"question": "When?", "valid_on": "soon"}),
    ]

    async def errors():
        connection = over_http(server, key, mode="legacy") if "http" in way else over_stdio(key, "--url", server.url)
        async with connection as client:
            results = [await client.call_tool(*call) for call in calls]
        return [result.content[0].text for result in results if result.is_error]

    causes = ["needs a key with the editor role", "neither a slug nor an anchor", "valid_on: Enter a date"]
    assert [cause in error for cause, error in zip(causes, asyncio.run(errors()), strict=True)] == [True] * 3


def test_a_merged_page_is_read_at_its_old_address(team):
    team.upload("fees.md", FEES)
    team.upload("site.md", "# Site\n\nThe gate is locked at night.")
    team.post("pages/site/merge/", page="fees")

    async def read(connection):
        async with connection as client, asyncio.timeout(120):
            return (await client.call_tool("read_page", {"slug": "site"})).structured_content

    page = asyncio.run(read(over_stdio(actions.create_key(team.owner, Role.READER))))
    assert page["slug"] == "fees" and "The gate is locked" in page["markdown"]
