from typing import IO, Any

from rest_framework import exceptions, parsers


class FormParser(parsers.FormParser):
    """JSON that is labelled as a form, as `curl -d` does, would be read as one odd field and none of those meant."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        form = super().parse(stream, media_type, parser_context)
        if any(name.lstrip().startswith(("{", "[")) for name in form):
            raise exceptions.ParseError("The body is JSON. Send it with 'Content-Type: application/json'.")
        return form
