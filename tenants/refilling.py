"""Put what was typed back into a form that was refused. It waits in the session until the screen is shown again."""

import json
import re
from typing import Any
from urllib.parse import unquote, urlsplit

import lxml.html
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from tenants import secrets

KEPT = "refused form"
SECRET_NAME = re.compile("password|key|secret|token", re.IGNORECASE)
UNFIT_FOR_HTML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
WRITTEN = ("text", "title", "reason")  # the fields that hold a person's own words
NEVER_FILLED = ("hidden", "password", "file", "submit")

Fields = dict[str, list[str]]


def keep(request: HttpRequest, screen: str) -> None:
    """It is encrypted, since it may quote a document, and sessions are outside the wall between tenants."""
    fields = {name: values for name, values in request.POST.lists() if not SECRET_NAME.search(name)}
    form = json.dumps({"action": request.path, "fields": fields})
    request.session[KEPT] = {"screen": urlsplit(screen).path, "form": secrets.encrypt(form, purpose=KEPT)}


def refill(request: HttpRequest, response: HttpResponseBase) -> None:
    """If this is the screen of a form that was just refused. That happens once, so a reload shows what is saved."""
    if request.session.get(KEPT, {}).get("screen") != urlsplit(request.get_full_path()).path:
        return
    kept = json.loads(secrets.decrypt(request.session.pop(KEPT)["form"], purpose=KEPT))
    if isinstance(response, HttpResponse) and response.content.lstrip().lower().startswith(b"<!doctype html"):
        response.content = _filled(response.text, kept["action"], kept["fields"])


def _filled(html: str, action: str, fields: Fields) -> str:
    page = lxml.html.document_fromstring(html)
    forms = [form for form in page.forms if form.method == "POST" and _path_of(form) == action]
    unchanged = [form for form in forms if _is_as_it_was_sent(form, fields)]
    if unchanged or len(forms) == 1:
        _fill_form((unchanged or forms)[0], fields, with_choices=bool(unchanged))
    else:
        _show_instead(page, fields)
    return str(lxml.html.tostring(page, encoding="unicode", doctype="<!doctype html>"))


def _show_instead(page: Any, fields: Fields) -> None:
    """The form has gone, as when someone else decided first. Its words may still be wanted."""
    for text in (value for name in WRITTEN for value in fields.get(name, []) if value.strip()):
        notice = page.makeelement("p", {"class": "notice typed"})
        notice.text = f"You had typed: {UNFIT_FOR_HTML.sub('', text)}"
        page.get_element_by_id("messages").append(notice)


def _fill_form(form: Any, fields: Fields, *, with_choices: bool) -> None:
    for field in form.inputs:
        if field.name and not SECRET_NAME.search(field.name) and field.get("type") not in NEVER_FILLED:
            # A choice was made among what the form offered then, so it is not carried over to something newer.
            _fill(field, fields.get(field.name), with_choices=with_choices)
    for folded in form.iterancestors("details"):
        folded.set("open", "")


def _path_of(form: Any) -> str:
    return unquote(urlsplit(form.get("action", "")).path)


def _is_as_it_was_sent(form: Any, fields: Fields) -> bool:
    """Hidden fields tell forms of one address apart, and say which version of a thing a form was made for."""
    hidden = (field for field in form.inputs if field.get("type") == "hidden" and field.name)
    return all(field.value in fields.get(field.name, []) for field in hidden if not SECRET_NAME.search(field.name))


def _fill(field: Any, sent: list[str] | None, *, with_choices: bool) -> None:
    if field.tag == "select":
        for option in field.iter("option") if with_choices and sent else ():
            _mark(option, "selected", option.get("value", option.text_content().strip()) in (sent or []))
    elif field.get("type") in ("checkbox", "radio"):
        if with_choices:
            _mark(field, "checked", field.get("value", "on") in (sent or []))
    elif sent:
        field.value = UNFIT_FOR_HTML.sub("", sent.pop(0))


def _mark(element: Any, attribute: str, is_set: bool) -> None:
    if is_set:
        element.set(attribute, attribute)
    else:
        element.attrib.pop(attribute, None)
