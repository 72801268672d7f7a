"""What programs can rely on, one fact a line. To record a release:

python -m tests.releases.surface > tests/releases/surfaces/COMMIT.txt
"""

import inspect
import os
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import click
import django

MANUAL = Path(__file__).parents[2] / "docs"
LIBRARIES = ("engine", "hegemon_kit", "arena", "sandbox")
PROGRAMS = re.compile(r"__main__|^sandbox\.launcher|\.(house|starters|bots|kit\.src)\.")


def is_missing(fact, site):
    """Python facts are tried by importing, for an old name works but is listed nowhere."""
    kind, path, *rest = fact.split()
    if kind not in ("name", "arg"):
        return fact not in site
    module, _, attributes = path.partition(":")
    try:
        thing = import_module(module)
        for attribute in filter(None, attributes.split(".")):
            fields = getattr(thing, "__dataclass_fields__", {})
            thing = fields[attribute] if attribute in fields else getattr(thing, attribute)
    except (ImportError, AttributeError):
        return True
    if kind == "name":
        return False
    name, place, need = rest
    now = _arguments(thing).get(name)
    return not now or place not in ("-", now[0]) or (need, now[1]) == ("=", "!")


def site_facts():
    from django.urls import get_resolver

    from hegemon.api import api
    from hegemon.cli import main

    facts = {*_commands(main, "hegemon"), *_routes(get_resolver(), "")}
    for page in MANUAL.rglob("*.md"):
        names = re.findall(r"HEGEMON(?:_[A-Z0-9]+)+\b", page.read_text(encoding="utf-8"))
        facts.update(f"setting {name}" for name in names)
    schema = api.get_openapi_schema()
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            call = f"api {method.upper()} {re.sub('{.*?}', '{}', path)}"
            query = [one["name"] for one in operation.get("parameters", ()) if one["in"] == "query"]
            facts.update([call, *(f"{call} ?{name}" for name in query)])
    for shape in schema["components"]["schemas"].values():
        facts.update(f"field {name}" for name in shape.get("properties", ()))
    return facts


def python_facts():
    from django.apps import apps

    modules = {model.__module__ for model in apps.get_models()}
    modules = {name for name in modules if name.startswith("hegemon.")} | set(LIBRARIES)
    for top in LIBRARIES:
        found = pkgutil.walk_packages(import_module(top).__path__, f"{top}.")
        modules.update(module.name for module in found if not PROGRAMS.search(module.name))
    for name in modules:
        module = import_module(name)
        yield f"name {name}:"
        for key, thing in vars(module).items():
            is_code = inspect.isclass(thing) or inspect.isfunction(thing)
            if is_code and (thing.__module__ == name or key in getattr(module, "__all__", ())):
                yield from _member_facts(f"{name}:", key, thing, is_top=True)


def _member_facts(prefix, key, thing, is_top):
    if key.startswith("_"):
        return
    yield f"name {prefix}{key}"
    if is_top or inspect.isfunction(thing):
        for name, (place, need) in _arguments(thing).items():
            yield f"arg {prefix}{key} {name} {place} {need}"
    if is_top and inspect.isclass(thing):
        for member, value in vars(thing).items():
            yield from _member_facts(f"{prefix}{key}.", member, value, is_top=False)


def _arguments(thing):
    """By name: the place, or "-" for a keyword alone; and "!" if it must be given, else "="."""
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return {}
    named = [one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    return {
        one.name: (
            "-" if one.kind is one.KEYWORD_ONLY else str(place),
            "!" if one.default is one.empty else "=",
        )
        for place, one in enumerate(named)
    }


def _commands(command, words):
    yield f"command {words}"
    for parameter in command.params:
        if isinstance(parameter, click.Option):
            yield from (f"flag {words} {flag}" for flag in parameter.opts)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _commands(command.get_command(context, name), f"{words} {name}")


def _routes(resolver, start):
    for entry in resolver.url_patterns:
        route = start + re.sub("<.*?>", "<>", str(entry.pattern))
        if not hasattr(entry, "url_patterns"):
            yield f"route /{route}"
        elif route != "admin/":
            yield from _routes(entry, route)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    print("\n".join(sorted({*python_facts(), *site_facts()})))
