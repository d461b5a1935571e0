"""Using the pages over HTTP as a browser would: by the buttons that they show."""

import json
from contextlib import contextmanager
from html import unescape
from html.parser import HTMLParser

import httpx


class Buttons(HTMLParser):
    """Each enabled button's words, with the fields that pressing it sends."""

    def __init__(self, html):
        super().__init__()
        self.found, self._hidden, self._button = [], {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self._hidden = {}
        elif tag == "input" and attributes.get("type") == "hidden":
            self._hidden[attributes["name"]] = attributes["value"]
        elif tag == "button" and "disabled" not in attributes:
            own = {attributes["name"]: attributes.get("value", "")} if "name" in attributes else {}
            self._button = [attributes.get("aria-label", ""), self._hidden | own]

    def handle_data(self, text):
        if self._button:
            self._button[0] += text

    def handle_endtag(self, tag):
        if tag == "button" and self._button:
            self.found.append(tuple(self._button))
            self._button = None


class Visitor:
    """One browser at one page. `received` is everything that it has been sent."""

    def __init__(self, url):
        self.url = url
        self.client = httpx.Client(verify=False, trust_env=False, follow_redirects=True)
        self.received = ""

    def get(self, path=""):
        response = self.client.get(self.url + path)
        self.received += unescape(response.text)
        return response

    @property
    def text(self):
        response = self.get()
        assert response.status_code == 200, response.text
        return unescape(response.text)

    def form(self, words, path=""):
        buttons = Buttons(self.get(path).text).found
        exact = [fields for label, fields in buttons if label == words]
        loose = [fields for label, fields in buttons if label.startswith(words)]
        assert loose, f"no {words!r} among {[label for label, _ in buttons]}"
        return (exact or loose)[0]

    def post(self, fields):
        response = self.client.post(self.url, data=fields)
        self.received += unescape(json.dumps(response.json(), ensure_ascii=False))
        return response

    def tap(self, *buttons, path="", **typed):
        for words in buttons:
            response = self.post(self.form(words, path) | typed)
            assert response.status_code == 200, response.json()["message"]

    def refused(self, fields, status):
        response = self.post(fields)
        assert response.status_code == status, response.text
        return response.json()["message"]

    @contextmanager
    def states(self):
        """The states that its stream brings, each as HTML."""
        with self.client.stream("GET", f"{self.url}/events", timeout=20) as response:
            assert response.status_code == 200
            lines = (line for line in response.iter_lines() if line.startswith("data: {"))
            yield (unescape(json.loads(line.removeprefix("data: "))["html"]) for line in lines)
