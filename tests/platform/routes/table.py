"""What the table of routes is made of.

Each module in rows/ has ROWS, and may have `arrange(scene)`, which adds to the scene what its
rows need. Paths, and texts in `data`, are formatted with the scene's attributes. Every request
starts from the same scene, for what it changes in the database is rolled back.
"""

import pkgutil
from dataclasses import dataclass, field
from importlib import import_module
from types import SimpleNamespace

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client

from hegemon.accounts.models import ApiToken
from tests.platform import making

from . import rows

CAST = ("visitor", "outsider", "owner", "staff")
LOGIN = "login"
"""An answer: sent to the log-in page. 302 is any other redirect."""
SECRET = "for-the-owner-only"
"""In the owner's logs. No reply to a visitor or an outsider may hold it."""


@dataclass
class Row:
    request: str
    """Such as "POST /bots/{bot.pk}/withdraw/"."""
    visitor: int | str
    outsider: int | str
    owner: int | str
    staff: int | str
    data: dict = field(default_factory=dict)
    """The form, in which bytes are a file named main.py; or the JSON, for the API."""

    def __post_init__(self):
        self.method, self.path = self.request.split()


def parts():
    names = (module.name for module in pkgutil.iter_modules(rows.__path__))
    return {name: import_module(f"{rows.__name__}.{name}") for name in names}


def set_scene(part, **cast):
    """`cast` holds outsider, owner, staff, ladder, greedy and the owner's bot."""
    scene = SimpleNamespace(**cast, visitor=None)
    versions = [scene.bot.current, scene.greedy.current]
    match = making.finished_match(scene.ladder, versions, log=SECRET)
    scene.game = match.games.get(rotation=0)  # the owner has seat 0
    making.publish(scene.ladder)
    if hasattr(part, "arrange"):
        part.arrange(scene)
    return scene


def client_of(user):
    """With a session for pages and a token for the API."""
    if user is None:
        return Client()
    client = Client(headers={"Authorization": f"Bearer {ApiToken.issue(user, 'test')}"})
    client.force_login(user)
    return client


def ask(client, method, path, data):
    """The reply and its whole body. Neither the database nor the client remembers it."""
    cookies = client.cookies.output(attrs=[], header="", sep=";")
    has_file = any(isinstance(value, bytes) for value in data.values())
    data = {
        name: SimpleUploadedFile("main.py", value) if isinstance(value, bytes) else value
        for name, value in data.items()
    }
    is_json = method != "GET" and path.startswith("/api/") and not has_file
    options = {"content_type": "application/json"} if is_json else {}
    with transaction.atomic():
        reply = getattr(client, method.lower())(path, data or None, **options)
        body = reply.getvalue()
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.load(cookies)
    return reply, body


def filled(value, scene):
    if isinstance(value, dict):
        return {name: filled(each, scene) for name, each in value.items()}
    if isinstance(value, list):
        return [filled(each, scene) for each in value]
    return value.format_map(vars(scene)) if isinstance(value, str) else value
