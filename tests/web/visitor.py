"""Someone at a browser, who follows the links and sends the forms that a page really offers."""

from urllib.parse import urljoin

import lxml.html
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.datastructures import MultiValueDict


def text_of(element):
    return " ".join(element.text_content().split())


class Screen:
    def __init__(self, visitor, response):
        self.visitor, self.status = visitor, response.status_code
        self.url = (
            response.headers.get("HX-Push-Url", "").removesuffix("false") or response.wsgi_request.get_full_path()
        )
        self.root = lxml.html.document_fromstring(response.content.decode().strip() or "<p>")  # a fragment may be empty
        self.text = text_of(self.root.body)

    def find(self, class_name):
        return self.root.find_class(class_name)

    def texts(self, class_name):
        return [text_of(element) for element in self.find(class_name)]

    def changes(self):
        """The words that are marked as taken out, and as put in."""
        return tuple([text_of(run) for run in self.root.iter(tag)] for tag in ("del", "ins"))

    def follow(self, label):
        link = next(link for link in self.root.iter("a") if text_of(link) == label)
        return self.visitor.open(urljoin(self.url, link.get("href")))

    def citation(self, number):
        return self.visitor.open(self.find("mark")[number - 1].get("hx-get"), headers={"HX-Request": "true"})

    def press(self, label, **fields):
        button = next(button for button in self.root.iter("button") if text_of(button) == label)
        form = next(button.iterancestors("form"))
        pressed = {button.get("name"): button.get("value")} if button.get("name") else {}
        sent = MultiValueDict()
        for name, value in form.form_values():
            sent.appendlist(name, value)
        sent = dict(sent.lists()) | pressed | fields
        if form.method == "GET":
            return self.visitor.open(form.action or self.url.partition("?")[0], **sent)
        response = self.visitor.client.post(form.action, sent, follow=True, headers={"Referer": self.url})
        return Screen(self.visitor, response)


class Visitor:
    def __init__(self, team, role="owner"):
        self.team, self.client = team, team.browser(role)

    def open(self, path="", headers=None, **query):
        url = urljoin(f"/t/{self.team.slug}/", path)
        return Screen(self, self.client.get(url, query or None, follow=True, headers=headers))

    def upload(self, files, **fields):
        """Without running the jobs."""
        chosen = [SimpleUploadedFile(name, content.encode()) for name, content in files.items()]
        return self.open("sources/").press("Upload", files=chosen, **fields)
