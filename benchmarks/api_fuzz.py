"""Schemathesis against a scratch server with the sample documents: no 500, and no reply that departs from the schema.

    .venv/bin/python benchmarks/api_fuzz.py [EXAMPLES [SEED]]

Operations that take a URL, or that set up or call a model, are left out: the server would call whatever was made up.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from served import TRAIL, Api, Host, scratch

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance"
)
# Tried last, since they can end the key or empty the wiki.
ENDING = r"^(DELETE /api/v1/(keys|members|sources)/|POST /api/v1/(tenant/delete|sources/.*/erase)/)"


def calls_out(path: str, method: str, operation: dict[str, Any], schemas: dict[str, Any]) -> bool:
    bodies = [content["schema"] for content in operation.get("requestBody", {}).get("content", {}).values()]
    fields = [
        name for body in bodies for name in schemas.get(body.get("$ref", "").split("/")[-1], {}).get("properties", ())
    ]
    return any("url" in name for name in fields) or (
        method != "get" and path.startswith(("/api/v1/model", "/api/v1/urls", "/api/v1/connections"))
    )


def main(examples: str = "25", seed: str = "1") -> int:
    with scratch() as folder, (host := Host(folder / "home")).serving("demo") as url:
        host.wait_for("Serving on")
        key = host.run("tenant", "key", "demo", "--role", "owner")
        schema = Api(url, key).call("GET", "schema/")
        for path, operations in schema["paths"].items():
            for method in [m for m in operations if calls_out(path, m, operations[m], schema["components"]["schemas"])]:
                print(f"Left out: {method.upper()} {path}")
                del operations[method]
        (folder / "schema.json").write_text(json.dumps(schema))
        command = [
            *(str(Path(TRAIL).with_name("schemathesis")), "run", "schema.json", f"--url={url}", f"--checks={CHECKS}"),
            *(f"--header=Authorization: Bearer {key}", f"--max-examples={examples}", f"--seed={seed}", "--no-color"),
            *("--phases=examples,coverage,fuzzing", "--suppress-health-check=all", "--request-timeout=120"),
        ]
        failed = [
            subprocess.run([*command, f"--{how}-name-regex={ENDING}"], cwd=folder, env=host.variables).returncode
            for how in ("exclude", "include")
        ]
        errors = host.log.read_text().partition(" ERROR ")[2]
        print(f"The server logged errors: {errors}" if errors else "The server logged no error.")
        print(host.run("verify", "--tenant", "demo") if "demo@" in host.run("tenant", "list") else "")
        return int(any(failed) or bool(errors))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
