"""Actions are JSON values, so they are compared and written as JSON, not as Python objects."""

import json
from collections.abc import Sequence
from typing import Any

_PLAIN = (str, int, bool, type(None))


def as_json(value: Any) -> Any:
    """A copy as a bot receives it: tuples become lists, and keys become text."""
    return value if type(value) in _PLAIN else json.loads(json.dumps(value, allow_nan=False))


def as_text(action: Any) -> str:
    return action if isinstance(action, str) else json.dumps(action, ensure_ascii=False)


def is_same(one: Any, other: Any) -> bool:
    """Like `==`, except that true is not 1."""
    if one != other:
        return False
    if isinstance(one, dict):
        return all(is_same(value, other[key]) for key, value in one.items())
    if isinstance(one, list | tuple):
        return all(map(is_same, one, other))
    return isinstance(one, bool) == isinstance(other, bool)


def find(action: Any, legal: Sequence[Any]) -> int | None:
    """Its place among the legal actions."""
    if action in legal:
        place = legal.index(action)
        if type(action) is str or is_same(action, legal[place]):
            return place
    return next((at for at, one in enumerate(as_json(legal)) if is_same(one, action)), None)
