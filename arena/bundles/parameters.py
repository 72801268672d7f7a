"""The values that a bot leaves open in its `hegemon.toml`, and others for them, as BOT@depth=4."""

import json
import math
import os
import re
from collections.abc import Mapping
from decimal import Decimal
from itertools import product
from pathlib import Path

import msgspec

from hegemon_kit.rules import Json
from hegemon_kit.values import as_text

from .bundle import Bundle, BundleError, listed, quoted
from .settings_file import NAME, parse, paths_above
from .sources import read_sample

Value = bool | int | float | str

MAX_VARIANTS = 1000
EXAMPLE = "Below the heading [parameters], write lines like depth = {value = 3, min = 1, max = 8}."
_HEADING = r"(?im)^[ \t]*(\[[ \t]*parameters[ \t]*[].]|parameters[ \t]*[=.])"
_SECTION = re.compile(rf"{_HEADING}.*(\n(?![ \t]*\[).*)*\n?")
_WITH_VALUES = re.compile(r"(.+)@([^@=/]+=[^@]*)", re.DOTALL)
_NEXT_NAME = re.compile(r",(?=[^,=]+=)")
_NUMBER = r"\s*(-?\d+(?:\.\d+)?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


class Parameter(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A number is whole if its value and both its bounds are."""

    value: Value
    min: int | float | None = None
    max: int | float | None = None
    log: bool = False
    """For a search: whether a step from 1 to 2 counts as much as one from 10 to 20."""
    choices: tuple[Value, ...] = ()

    def __post_init__(self) -> None:
        bounds = [bound for bound in (self.min, self.max) if bound is not None]
        if bounds and (len(bounds) < 2 or self.choices or isinstance(self.value, bool | str)):
            raise ValueError("min and max go together, for a number that has no choices")
        if not all(map(_is_plain, [self.value, *bounds, *self.choices])):
            raise ValueError("each value must be a number, true, false or one line of text")
        if self.log and (self.min or 0) <= 0:
            raise ValueError("log needs a min above 0")
        if not self._allows(self.value):
            raise ValueError(f"its value must be {self.in_words}")

    @property
    def kind(self) -> type:
        is_float = any(type(number) is float for number in (self.value, self.min, self.max))
        return float if is_float else type(self.value)

    @property
    def alternatives(self) -> tuple[Value, ...]:
        return self.choices or ((False, True) if self.kind is bool else ())

    @property
    def in_words(self) -> str:
        if self.alternatives:
            return f"one of {', '.join(map(as_text, self.alternatives))}"
        kind = {int: "a whole number", float: "a number", str: "one line of text"}[self.kind]
        return kind if self.min is None else f"{kind} from {self.min} to {self.max}"

    def read(self, text: str) -> Value:
        """Raises ValueError."""
        if not self.alternatives:
            value: Value = self.kind(text)
            if _is_plain(value) and self._allows(value):
                return value
        for choice in self.alternatives:
            if as_text(choice).lower() == text.lower():
                return choice
        raise ValueError(text)

    def _allows(self, value: Value) -> bool:
        if self.min is None or self.max is None or isinstance(value, str):
            return not self.choices or value in self.choices
        return self.min <= value <= self.max


def _is_plain(value: Value) -> bool:
    if isinstance(value, str):
        return value.isprintable() and len(value) <= 1000
    return abs(value) <= 2**53 and not math.isnan(value)


def read_parameters(bundle: Bundle) -> dict[str, Parameter]:
    """From the file beside the entry, or above it."""
    if not (path := _file_of(bundle)):
        return {}
    table = parse(read_sample(path), "parameters", EXAMPLE)["parameters"]
    if not isinstance(table, dict):
        raise BundleError(f"{NAME} does not give its parameters as a table. {EXAMPLE}")
    parameters = {}
    for name, written in table.items():
        try:
            if not re.fullmatch(r"\w[\w .-]{0,79}", name):
                raise msgspec.ValidationError("a name may hold letters, digits, _, - and spaces")
            fields = written if isinstance(written, dict) else {"value": written}
            parameters[name] = msgspec.convert({k.lower(): fields[k] for k in fields}, Parameter)
        except msgspec.ValidationError as error:
            problem = f"In {NAME}, the parameter {quoted(name)} is wrong: {error!s:.200}."
            raise BundleError(f"{problem} {EXAMPLE}") from None
    return parameters


def _file_of(bundle: Bundle) -> Path | None:
    paths = paths_above(bundle.folder, bundle.entry)
    return next((path for path in paths if re.search(_HEADING, read_sample(path))), None)


def split_values(bot: str) -> tuple[str, dict[str, str]]:
    """BOT and the text of each value, from BOT@depth=4,width=2. A file of that name comes first."""
    if not (found := _WITH_VALUES.fullmatch(bot)) or os.path.lexists(bot):
        return bot, {}
    pairs = [part.split("=", 1) for part in _NEXT_NAME.split(found[2])]
    return found[1], {name.strip(): text.strip() for name, text in pairs}


def with_values(bot: str, values: Mapping[str, object]) -> str:
    written = ",".join(f"{name}={as_text(value)}" for name, value in values.items())
    return f"{bot}@{written}" if written else bot


def values_of(parameters: Mapping[str, Parameter], written: Mapping[str, str]) -> Json:
    """Every parameter's value, with the written ones in place of its own."""
    values = {name: one.kind(one.value) for name, one in parameters.items()}
    for name, text in written.items():
        if name not in parameters:
            known = f"It has {listed(parameters)}." if parameters else f"It has none. {EXAMPLE}"
            raise BundleError(f"This bot's {NAME} has no parameter {quoted(name)}. {known}")
        try:
            values[name] = parameters[name].read(text)
        except ValueError:
            is_several = "," in text or _RANGE.fullmatch(text)
            hint = " Only `hegemon tournament` takes a list or a range." if is_several else ""
            wanted = parameters[name].in_words
            raise BundleError(f"{name} must be {wanted}, not {quoted(text)}.{hint}") from None
    return values


def variants(bot: str) -> list[str]:
    """Each combination of the values in BOT@depth=1..4,width=2,5. A range may end in :STEP."""
    path, written = split_values(bot)
    lists = [
        [one for part in text.split(",") for one in _spread(part)] for text in written.values()
    ]
    if math.prod(map(len, lists)) > MAX_VARIANTS:
        raise BundleError(f"That makes over {MAX_VARIANTS:,} bots. Try `hegemon tune`.")
    return [with_values(path, dict(zip(written, row, strict=True))) for row in product(*lists)]


def _spread(text: str) -> list[str]:
    if not (found := _RANGE.fullmatch(text)):
        return [text.strip()]
    first, last, step = (Decimal(number or 1) for number in found.groups())
    if step <= 0 or first + step > last:
        raise BundleError(f"{quoted(text)} must rise by a step or more, as in 1..4 or 0..1:0.25.")
    count = min(int((last - first) / step), MAX_VARIANTS) + 1
    return [f"{(first + step * steps).normalize():f}" for steps in range(count)]


def as_toml(parameters: Mapping[str, Parameter], values: Json) -> str:
    """The whole section, with these values."""
    lines = ["[parameters]"]
    for name, parameter in parameters.items():
        fields = msgspec.to_builtins(parameter) | {"value": values[name]}
        written = ", ".join(f"{key} = {_in_toml(value)}" for key, value in fields.items())
        key = name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _in_toml(name)
        lines.append(f"{key} = {{{written}}}")
    return "\n".join(lines) + "\n"


def _in_toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def write_values(bundle: Bundle, written: Mapping[str, str]) -> None:
    """Makes them the bundle's own."""
    values = values_of(parameters := read_parameters(bundle), written)
    if written and (path := _file_of(bundle)):
        others = _SECTION.sub("", read_sample(path))
        path.write_text(f"{others}\n{as_toml(parameters, values)}", "utf-8")
