"""What the viewer draws of a game that has no script of its own: pictures, or else views."""

import re

from hegemon_kit.game import Game, explain_error
from hegemon_kit.narration import view_as_lines
from hegemon_kit.rules import Json

_SVG = "http://www.w3.org/2000/svg"


class Positions:
    """A picture or a text is sent as a list of numbered parts, as most of it never changes."""

    def __init__(self, lower_is_better: bool = False) -> None:
        self._lower_is_better = lower_is_better
        self._parts: dict[str, int] = {}
        self._scores: list[float] = [0]
        self._latest: tuple[object, Json] = None, {}

    def position(self, game: Game) -> Json:
        if self._latest[0] != (moment := (game.event_count(), game.result)):  # not within a round
            scores = game.current_scores() or [0] * game.players
            self._scores += scores
            whole = self._scene(game, None)
            seen = {f"scene{seat}": self._scene(game, seat) for seat in range(game.players)}
            different = {key: scene if scene != whole else None for key, scene in seen.items()}
            self._latest = moment, {"scene": whole, **different, "race": [scores]}
        return self._latest[1]

    def setting(self) -> Json:
        """Ask after the last position."""
        low, high = min(self._scores), max(self._scores)
        ends = low, high if high > low else low + 1
        best, worst = ends if self._lower_is_better else reversed(ends)
        measures = [{"title": "Score", "best": best, "worst": worst}]
        return {"parts": list(self._parts), "measures": measures}

    def _scene(self, game: Game, seat: int | None) -> Json:
        try:
            picture, problem = picture_of(game, seat), []
        except Exception as error:  # the game can still be read
            picture, problem = None, [str(explain_error(error, "No picture")).splitlines()[0]]
        if picture:
            return {"picture": self._numbered(re.split("(?=<[^/])", picture))}
        return {"text": self._numbered([f"{line}\n" for line in problem + _lines(game, seat)])}

    def _numbered(self, parts: list[str]) -> list[int]:
        return [self._parts.setdefault(part, len(self._parts)) for part in parts]


def picture_of(game: Game, seat: int | None) -> str | None:
    if (picture := game.picture(seat)) is None:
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
