"""Stockfish at four skill levels, on a real site's ladder: `python -m benchmarks.stockfish_ladder`.

Each is uploaded, checked, paired and rated like any bot. The table must have them in order.
"""

import shutil
import tempfile
import time
from pathlib import Path

from hegemon_kit.rules import Json
from tests.site import Site
from tests.waiting import wait_until

from .ratios import print_head, row
from .uci_engines import GAME, write_stockfish

SKILLS = (20, 10, 5, 0)
NODES = 5000
GAMES_EACH = 40
LADDER = "openspiel-chess-2p"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, Site(Path(scratch, "site")) as site:
        site.run("game", "add", GAME)
        site.query("UPDATE bots_bot SET withdrawn = true WHERE name = 'house:mcts'")  # for speed
        owners = {skill: site.add_user(f"owner{skill}") for skill in SKILLS}
        site.serve("--workers", 1)
        for skill, owner in owners.items():
            folder = write_stockfish(Path(scratch, f"skill{skill}"), NODES, skill)
            with Path(shutil.make_archive(str(folder), "zip", folder)).open("rb") as file:
                owner.request("POST", "/bots", data={"name": folder.name}, files={"file": file})

        def table() -> list[Json]:
            time.sleep(2)
            lines = owner.all(f"/ladders/{LADDER}/standings")
            lines = [line for line in lines if line["name"].startswith("skill")]
            is_done = len(lines) == len(SKILLS) and min(x["games"] for x in lines) >= GAMES_EACH
            return lines if is_done else []

        lines = wait_until(table, seconds=1800)
        assert not site.query("SELECT id FROM matches_seat WHERE forfeit != ''")
    print_head("Bot", "Elo", "95% interval", "Games")
    for line in lines:
        interval = "{:.0f} to {:.0f}".format(*line["interval"])
        print(row(line["name"], f"{line['elo']:.0f}", interval, line["games"]))
    assert [line["name"] for line in lines] == [f"skill{skill}" for skill in SKILLS]


if __name__ == "__main__":
    main()
