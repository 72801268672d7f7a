"""What the viewer draws of a game that has no script of its own: pictures, or else views."""

import re
from typing import NamedTuple

from hegemon_kit.game import Game, explain_error
from hegemon_kit.narration import view_as_lines
from hegemon_kit.rules import Json

_SVG = "http://www.w3.org/2000/svg"
# Before each element, each stroke of a path and each line.
_BOUNDARY = re.compile("(?=[<M\n])")


class Scene(NamedTuple):
    kind: str
    """Either "picture" or "text"."""
    content: str


def scene_of(game: Game, seat: int | None) -> Scene:
    try:
        picture, problem = picture_of(game, seat), []
    except Exception as error:  # the game can still be read
        picture, problem = None, [str(explain_error(error, "No picture")).splitlines()[0]]
    if picture:
        return Scene("picture", picture)
    lines = problem + _lines(game, seat) or ["The game has no picture, and its view is empty."]
    return Scene("text", "".join(f"{line}\n" for line in lines))


class Film(NamedTuple):
    """Scenes in a row. Little changes from one to the next, so each is written as edits.

    A scene is a list of short pieces of text. An edit is a new piece, or [first, count] for a run
    of the pieces of the scene before.
    """

    written: tuple[Json, ...] = ()
    pieces: tuple[str, ...] = ()
    """Those of the last scene."""

    def followed_by(self, scene: Scene) -> "Film":
        former, pieces = (*self.pieces, None), tuple(_BOUNDARY.split(scene.content))
        places = dict(zip(former, range(len(former)), strict=True))
        edits: list[str | list[int]] = []
        run, following = None, 0
        for piece in pieces:
            if former[following] != piece:
                run = None
                if piece not in places:
                    edits.append(piece)
                    following = min(following + 1, len(self.pieces))  # it most likely replaces one
                    continue
                following = places[piece]
            if run is None:
                edits.append(run := [following, 0])
            run[1] += 1
            following += 1
        return Film((*self.written, {scene.kind: edits}), pieces)


def picture_of(game: Game, seat: int | None) -> str | None:
    return as_svg(game.picture(seat))


def as_svg(picture: object) -> str | None:
    if picture is None:
        return None
    svg = str(picture).strip()
    # A browser shows no SVG image without this.
    return svg if "xmlns=" in svg else svg.replace("<svg", f'<svg xmlns="{_SVG}"', 1)


def _lines(game: Game, seat: int | None) -> list[str]:
    if (text := game.position_text(seat)) is not None:
        return text.splitlines()
    if seat is not None:
        return view_as_lines(game.view(seat))
    views = [view_as_lines(game.view(one)) for one in range(game.players)]
    if views.count(views[0]) == len(views):
        return views[0]
    return [line for one, view in enumerate(views) for line in (f"Seat {one} sees:", *view, "")]
