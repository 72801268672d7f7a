"""A game's options, as people write them."""

import json

from hegemon_kit.game import Game
from hegemon_kit.rules import Json


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_assignments(options: Json) -> list[str]:
    """Each as `--option` takes it."""
    return [f"{key}={as_text(value)}" for key, value in sorted(options.items())]


def without_defaults(rules: type[Game], options: Json) -> Json:
    """As they are stored, so that equal rules have equal options. Raises InvalidSetup."""
    defaults, chosen = rules.all_options(), rules.all_options(options)
    return {key: chosen[key] for key in sorted(chosen) if chosen[key] != defaults[key]}
