"""Add to the OpenAPI schema what every route shares."""

from typing import Any

ERROR = {
    "type": "object",
    "required": ["detail"],
    "properties": {
        "detail": {"type": "string", "description": "The cause, in words that can be shown to a person."},
        "fields": {
            "type": "object",
            "description": "When particular inputs were wrong: what is wrong with each.",
            "additionalProperties": {"type": "array", "items": {"type": "string"}},
        },
    },
}
ALWAYS = {
    "400": "The input is wrong.",
    "401": "The key is missing, unknown, expired or revoked.",
    "403": "The key's role is too low, or a quota is used up.",
    "404": "There is no such object in this tenant.",
    "429": "The tenant has made too many requests in this minute.",
    "503": "The database does not answer.",
}
ON_WRITING = {
    "409": "Someone else got there first.",
    "413": "The request is too large.",
    "415": "The body is of a type that this route does not read.",
    "507": "A file could not be stored.",
}
RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}


def add_errors(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    components = result["components"]
    components["schemas"]["Error"] = ERROR
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    components["responses"] = {
        f"Error{status}": {"description": text, "content": content} for status, text in (ALWAYS | ON_WRITING).items()
    }
    components["responses"]["Error429"]["headers"] = RETRY_AFTER
    for operations in result["paths"].values():
        for method, operation in operations.items():
            operation["responses"]["414"] = {
                "description": "The URL passes 8,190 bytes. The web server says so in HTML."
            }
            for status in ALWAYS if method == "get" else ALWAYS | ON_WRITING:
                operation["responses"].setdefault(status, {"$ref": f"#/components/responses/Error{status}"})
    return result
