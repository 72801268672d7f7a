import re

from django.urls import URLResolver, get_resolver, resolve

from hegemon.api import api

from .table import CAST, LOGIN, SECRET, ask, client_of, filled, parts


def routes(resolver=None, prefix=""):
    for each in (resolver or get_resolver()).url_patterns:
        route = prefix + str(each.pattern).removeprefix("^")
        yield from routes(each, route) if isinstance(each, URLResolver) else [route]


def answer(reply):
    is_sent_to_log_in = re.match(r"/(accounts|admin)/login/\?next=", reply.get("Location", ""))
    return LOGIN if is_sent_to_log_in else reply.status_code


def test_each_route_answers_each_person_as_the_table_says(part, scene):
    wrong = []
    for who in CAST:
        client = client_of(getattr(scene, who))
        for row in part.ROWS:
            reply, body = ask(client, row.method, filled(row.path, scene), filled(row.data, scene))
            if answer(reply) != getattr(row, who):
                wrong.append(f"{row.request} as {who}: {answer(reply)}, not {getattr(row, who)}")
            if who in ("visitor", "outsider") and SECRET.encode() in body:
                wrong.append(f"{row.request} tells the {who} a secret")
    assert not wrong, "\n".join(wrong)


def test_the_table_has_every_route_and_every_operation_of_the_api():
    asked = {
        (row.method, resolve(re.sub(r"{.*?}", "1", row.path).partition("?")[0]).route)
        for part in parts().values()
        for row in part.ROWS
    }
    ours = {route for route in routes() if not route.startswith("admin/")}
    missing = sorted(ours - {route for _, route in asked})
    missing += [
        f"{method.upper()} {path}"
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method in methods
        if (method.upper(), resolve(re.sub(r"{.*?}", "1", path)).route) not in asked
    ]
    assert not missing, "Add rows in tests/platform/routes/rows/ for:\n" + "\n".join(missing)


def test_every_route_of_the_admin_is_for_staff_alone(owner):
    client = client_of(owner)
    for route in routes():
        if route.startswith("admin/") and route not in ("admin/login/", "admin/logout/"):
            path = re.sub(r"\(\?P<app_label>.*?\)", "bots", route)
            path = re.sub(r"\(\?P<.*?\)|<.*?>", "1", path).rstrip("$")
            assert answer(client.get(f"/{path}")) == LOGIN, route
