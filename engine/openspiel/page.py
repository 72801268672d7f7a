"""A game's page, in Markdown. Its example is a position that OpenSpiel has just played."""

import json
from random import Random
from typing import Any

from hegemon_kit.narration import listed, players_in_words
from hegemon_kit.rules import Json

from .words import without_colors

_MOVES_BEFORE_EXAMPLE = 8
_ACTIONS_SHOWN = 8
_OPEN = (
    "Nothing is hidden. `events` tells every move, with its `name`. In Python, `decision.state` is "
    "the `pyspiel` state, and a `pyspiel.Bot` [enters with one line](openspiel.md#python-bots)."
)
_SECRET = (
    "This game has secrets. `events` tells only your own moves, so `text` is all that you learn of "
    "the others."
)
_MEMORY = (
    "This game has secrets. `events` tells only your own moves. `view.memory` is all that your "
    "seat has learned so far."
)
_ENGINES = {
    "uci": "A chess engine that speaks UCI",
    "gtp": "A Go engine that speaks GTP",
}


def page(rules: type[Any]) -> str:
    game, traits = _example_position(rules), rules.traits
    view, legal = game.view(game.seat), game.legal() or ()
    choices = list(zip(legal, view["names"], strict=True))[:_ACTIONS_SHOWN]
    sides = listed([f"seat {seat} plays `{side}`" for seat, side in enumerate(traits.sides)])
    together = " All seats choose at once." if len(game.to_move()) > 1 else ""
    message = {
        "view": {**view, "names": view["names"][:_ACTIONS_SHOWN]},
        "legal": legal[:_ACTIONS_SHOWN],
    }
    count = f"the first {len(choices)} of its" if len(legal) > len(choices) else "its"
    parts = [
        f"# {rules.title}",
        f"{traits.goal} This is OpenSpiel's `{rules.kind.short_name}`, for "
        f"{players_in_words(rules)}.{together}{_sides(game)} The scores are OpenSpiel's "
        f"returns, and higher is better.{f' Here, {sides}.' if sides else ''}".strip(),
        "## What a bot sees",
        f"`view.text` is the position as your seat may see it. Seat {game.seat} sees this after "
        f"{len(game.history)} moves of one game:",
        f"````text\n{without_colors(view['text'])}\n````",
        _OPEN if rules.perfect_information else _MEMORY if traits.tells_memory else _SECRET,
        "## What a bot answers",
        "An action is one of the whole numbers in `legal`. `view.names` says what each one means, "
        f"in the same order. In the position above, these are {count} {len(legal)} actions:",
        _table(("Action", "Name"), dict(choices)),
        "So the `decide` [message](protocol.md) holds:",
        f"````json\n{json.dumps(message, ensure_ascii=False)}\n````",
        f'To play the first, answer `{{"id": …, "action": {game.stand_in_action()}}}`.',
    ]
    if protocol := traits.engine_protocol:
        parts += [
            "## Engines",
            f"{_ENGINES[protocol]} [enters unchanged](engines.md). Put "
            f'`protocol = "{protocol}"` in a file `hegemon.toml` beside it.',
        ]
    if rules.defaults:
        values = {f"`{key}`": json.dumps(value) for key, value in rules.defaults.items()}
        parts += [
            "## Options",
            "These are OpenSpiel's parameters. A bot gets those in force as `rules`.",
            _table(("Option", "Default"), values),
        ]
    return "\n\n".join(parts) + "\n"


def _sides(game: Any) -> str:
    shape = game.contest_shape
    teams = (
        " All seats play together." if len(shape.sides) == 1 else " Opposite seats are partners."
    )
    by_score = "" if shape.ranked_by == "wins" else " Bots are ranked by their mean score."
    return (teams if shape.has_teams else "") + by_score


def _example_position(rules: type[Any]) -> Any:
    random, players = Random(0), rules.table_sizes[0]
    game = rules(players, rules.new_setup(players, random.shuffle))
    shown = game.copy()
    for _ in range(min(_MOVES_BEFORE_EXAMPLE, game.state.get_game().max_game_length() // 2)):
        for seat in game.to_move():
            game.apply(game.example(seat, random))
        if game.result is not None:
            break
        shown = game.copy()
    return shown


def _table(headings: tuple[str, str], rows: dict[int, str] | Json) -> str:
    lines = [f"| {headings[0]} | {headings[1]} |", "|---|---|"]
    for key, value in rows.items():
        code = " ".join(without_colors(value).split()).replace("|", "\\|")
        lines.append(f"| {key} | `` {code} `` |")
    return "\n".join(lines)
