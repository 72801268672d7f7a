"""What a reader of a page would find in it."""

from html.parser import HTMLParser

from django.db import connection
from django.test.utils import CaptureQueriesContext


class Html(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements, self._texts = [], []
        self.feed(source if isinstance(source, str) else source.content.decode())
        self.close()

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self._texts.append(data)

    @property
    def text(self):
        return " ".join("".join(self._texts).split())

    @property
    def tags(self):
        return {tag for tag, _ in self.elements}

    @property
    def links(self):
        return [attributes["href"] for tag, attributes in self.elements if tag == "a"]

    def values_of(self, name):
        return [attributes[name] for _, attributes in self.elements if name in attributes]


def queries_for(client, path):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(path).status_code == 200
    return [query["sql"] for query in captured]
