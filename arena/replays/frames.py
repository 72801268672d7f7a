"""A game as the frames that the viewer shows: the start, each move and forfeit, and the ending."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from hegemon_kit.game import Game
from hegemon_kit.playthrough import Asking
from hegemon_kit.rules import Json

from .replay import Replay
from .story import Story, StoryLine


def frames(
    replay: Replay,
    story: Story,
    snapshot: Callable[[Game], Json],
    *,
    witness: int | None = None,
    by_seat: Sequence[Story] = (),
    since: int = 0,
    notes: Callable[[StoryLine, Game], list[Json]] = lambda line, game: [],
) -> Iterator[Json]:
    """Those from number `since` on. Each holds only the keys of the position that it changed.

    `story` is the witness's, or with nothing hidden. A frame also has the words of the stories
    in `by_seat` where they differ, and the `notes` on its line from just before it.
    """
    openings = [" ".join(one.opening) for one in (story, *by_seat)]
    coming: Json | None = _frame("start", **_words(*openings))
    lines, position, count = iter(enumerate(story.lines)), dict[str, object](), 0
    # A forfeit has the number of the move that follows it, which is then "17.1".
    shown, repeats = 0, Counter[int]()
    for playthrough, step in replay.walk(must_end=False):
        if type(step) is Asking:
            continue
        game, count = playthrough.game, count + bool(coming)
        if coming and count > since:
            former, position = position, snapshot(game)
            changes = {k: v for k, v in position.items() if k not in former or former[k] != v}
            yield coming | _filled(changes=changes)
        if step is None:
            break
        index, line = next(lines)
        if game.secret_move_count and witness not in (None, line.seat) and _goes_on(story, index):
            coming = None  # another seat's run of moves shows as one
            continue
        coming = {"seat": line.seat} | _frame(
            f"{shown}.{repeats[shown]}".removesuffix(".0"),
            **_words(line.text, *(one.lines[index].text for one in by_seat)),
            chapter=line.chapter,
            forfeit=line.is_forfeit,
            midRound=not line.is_forfeit and len(game.to_move()) > 1,
            notes=notes(line, game),
        )
        repeats[shown] += 1
        shown += not line.is_forfeit
    if story.ending and count >= since:
        yield _frame("end", text=story.ending)


def _goes_on(story: Story, index: int) -> bool:
    line, *later = story.lines[index : index + 2]
    return not line.is_forfeit and any(o.seat == line.seat and not o.is_forfeit for o in later)


def _words(whole: str, *by_seat: str) -> Json:
    seen = {str(seat): text for seat, text in enumerate(by_seat) if text != whole}
    return {"text": whole, "seen": seen}


def _frame(anchor: str, **fields: object) -> Json:
    return {"anchor": anchor, **_filled(**fields)}


def _filled(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}
