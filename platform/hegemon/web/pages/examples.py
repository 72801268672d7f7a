"""Turns the manual's examples, which are for the default game, into ones for a site's own."""

import re
from typing import NamedTuple

from arena import house
from hegemon.games.models import GameVersion
from hegemon.ladders.models import Ladder
from hegemon.lib.storage import UnreadableFile
from hegemon_kit.games import DEFAULT_GAME
from hegemon_kit.rules import GameError, InvalidSetup
from hegemon_kit.sides import shape_of

_FOLDER = "folder"
_OPPONENT_IN_COMMAND = re.compile(r"(hegemon play \S+)( house:\w+| my_bot)")
_OPPONENT_IN_PYTHON = re.compile(r'(\[choose)(, "house:\w+")')
# The other commands learn the game from a bot or a replay. A replay names no folder, though.
_NEED_A_NAME = "new|play house:|play human"
_NEED_A_FOLDER = f"{_NEED_A_NAME}|view|show|rerun|review|dataset"


class Examples(NamedTuple):
    """By default, as the pages are written."""

    name: str = DEFAULT_GAME
    number: int = 1
    kind: str = DEFAULT_GAME
    """The name of a bundled game, or "folder"."""
    at_home: str = DEFAULT_GAME
    """What `--game` takes on an author's machine."""
    weaker: str = "house:greedy"
    stronger: str = "house:tactician"
    players: int = 2
    sides: int = 2
    ladder: str = "2p"

    def put_into(self, text: str) -> str:
        if self.kind == DEFAULT_GAME:
            return text
        ours = {
            "house:greedy": self.weaker,
            "house:tactician": self.stronger,
            f'game="{DEFAULT_GAME}"': f'game="{self.at_home}"',
            f'game = "{DEFAULT_GAME}"': f'game = "{self.name}"',
            "fetch GAME": f"fetch {self.name} --version {self.number}",
            "players=2": f"players={self.players}",
            "--ladders 2p": f"--ladders {self.ladder}",
        }
        commands = _NEED_A_FOLDER if self.kind == _FOLDER else _NEED_A_NAME
        up_to_comment_or_pipe = rf"(?m)^hegemon ({commands}).*?(?= +[#>]|$)"
        text = re.sub(up_to_comment_or_pipe, rf"\g<0> --game {self.at_home}", text)
        text = _OPPONENT_IN_COMMAND.sub(r"\1" + r"\2" * (self.sides - 1), text)
        text = _OPPONENT_IN_PYTHON.sub(r"\1" + r"\2" * (self.players - 1), text)
        return re.sub("|".join(map(re.escape, ours)), lambda found: ours[found[0]], text)


def examples_for(version: GameVersion) -> Examples:
    try:
        players, bots = version.rules.table_sizes[0], house.house_bots(version.source)
        sides = shape_of(version.rules, players, version.options).sides
    except (GameError, InvalidSetup, UnreadableFile):  # the manual must open, most of all now
        return Examples()
    # An author's copy of a game has only its public bots.
    public = [house.PREFIX + name for name, bot in bots.items() if bot.is_public] or ["my_bot"]
    weaker = next(
        (name for name in public if name not in ("house:random", "house:mcts")), public[0]
    )
    stronger = next(iter(public[public.index(weaker) + 1 :]), weaker)
    ladder = Ladder.objects.open().filter(game=version.game_id, players=players).first()
    return Examples(
        name=version.game_id,
        number=version.number,
        kind=version.bundled or _FOLDER,
        at_home=version.bundled or version.folder_name,
        weaker=weaker,
        stronger=stronger,
        players=players,
        sides=len(sides),
        ladder=ladder.slug if ladder else "SLUG",
    )
