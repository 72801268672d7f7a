"""What a site says of all that it stores, in a form that can be kept and compared."""

import csv
import hashlib
import io

from tests.site import Browser

PASSWORD = "for this fixture only"


def logged_in(site):
    browser = Browser(site.url)
    browser.submit("/accounts/login/", login="author", password=PASSWORD)
    return browser


def grades(browser):
    sheet = browser.visit("/contests/course/grades.csv").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(sheet)))


def answer(person, path):
    """A list's items, an object, or the hash of a file."""
    reply = person.request("GET", path)
    if path.endswith(("/replay", "/source")) or "/logs/" in path:
        return hashlib.sha256(reply.content).hexdigest()
    body = reply.json()
    return _without_address(person.all(path) if "items" in body else body, person.site.url)


def _without_address(value, address):
    if isinstance(value, dict):
        return {key: _without_address(each, address) for key, each in value.items()}
    if isinstance(value, list):
        return [_without_address(each, address) for each in value]
    return value.removeprefix(address) if isinstance(value, str) else value


def narrowed(value, like):
    """The value without the keys that releases after `like` have added."""
    if isinstance(value, dict) and isinstance(like, dict):
        return {key: narrowed(each, like[key]) for key, each in value.items() if key in like}
    if isinstance(value, list) and isinstance(like, list) and len(value) == len(like):
        return [narrowed(*pair) for pair in zip(value, like, strict=True)]
    return value
