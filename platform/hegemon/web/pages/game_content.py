"""A game's own content for the site's pages: its rules, its banner and its styles."""

import re
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import islice

from django.template import engines
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from arena.games import find_game
from arena.games.examinations import example_message, example_picture
from arena.games.stand_in import run_with
from arena.games.watchdog import GameCode
from arena.replays.files import load_replay
from arena.replays.format import InvalidReplay
from arena.replays.scenes import as_svg, picture_of
from hegemon.games.models import GameVersion
from hegemon.jobs.errands import Unanswered
from hegemon.lib import markdown
from hegemon.lib.storage import UnreadableFile
from hegemon.matches.files import replay_bytes
from hegemon.matches.models import Game as PlayedGame
from hegemon.web.viewer.assets import game_files
from hegemon_kit.narration import players_in_words
from hegemon_kit.rules import GameError

from . import manual

_FIGURE = re.compile(r"<p>&lt;!-- figure: ([\w-]+) --&gt;</p>")
_SYMBOL_CELL = re.compile(r"<tr>\n<td>&lt;!-- symbol: ([\w-]+) --&gt;(.*?)</td>")
_PLAYED_BANNERS: dict[str, SafeString] = {}


@cache
def rules_page(game: str) -> markdown.Document:
    """From the game's rules.md. There, `<!-- figure: NAME -->` stands for web/figures/NAME.html,
    and a table row that starts with `<!-- symbol: ID -->` gets that symbol."""
    source = game_files(game, "rules.md") or find_game(game).rules_page() or _default_rules(game)
    html, headings = markdown.document(source, address_of=manual.address)
    heading = r'<tr><th scope="row"><span class="with-symbol"><svg class="\1" aria-hidden="true">'
    text = _SYMBOL_CELL.sub(rf'{heading}<use href="#\1"/></svg>\2</span></th>', html)
    text = _FIGURE.sub(lambda found: _rendered(game, f"figures/{found[1]}"), text)
    return markdown.Document(mark_safe(text), headings)


@cache
def banner(game: str) -> SafeString:
    """The game's web/banner.html, or else a picture of a game in progress."""
    if own := _rendered(game, "banner"):
        return own
    try:
        picture = as_svg(run_with(find_game(game), example_picture))
    except Unanswered:
        raise
    except Exception:  # the home page must open, and `hegemon game check` names the fault
        picture = None
    return _as_banner(picture)


def banner_from_play(version: GameVersion, games: Sequence[PlayedGame]) -> SafeString:
    """No page may start a referee program, so its picture comes from a public game's replay."""
    if version.source not in _PLAYED_BANNERS:
        for game in games:
            if game.ladder.is_open and not game.concealed and game.ladder.game == version.game_id:
                with suppress(InvalidReplay, UnreadableFile):
                    replay = load_replay(replay_bytes(game))
                    halfway = next(islice(replay.positions(), len(replay.moves) // 2, None))
                    _PLAYED_BANNERS[version.source] = _as_banner(picture_of(halfway, None))
                break
    return _PLAYED_BANNERS.get(version.source, mark_safe(""))


def _as_banner(picture: str | None) -> SafeString:
    if picture is None:
        return mark_safe("")
    address = f"data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}"
    return format_html('<img class="game-banner" src="{}" alt="">', address)


def _rendered(game: str, name: str) -> SafeString:
    return mark_safe(engines["django"].from_string(game_files(game, f"web/{name}.html")).render())


def _default_rules(game: str) -> str:
    rules = find_game(game)
    page = (
        f"# {rules.title}\n\nA game for {players_in_words(rules)}. It has no rules page yet, "
        "so ask the organiser.\n"
    )
    with (
        suppress(GameError),
        GameCode(),
    ):  # the page must open, and `hegemon game check` names the fault
        page += (
            "\n## What a bot is sent\n\nThe main parts of one `decide` message of the "
            f"[protocol](protocol.md):\n\n```json\n{run_with(rules, example_message)}\n```\n"
        )
    return page
