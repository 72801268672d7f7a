import csv
import json

import pytest

from tests.platform.cli.commands import hegemon
from tests.provider import KEY, first_legal, refusal

GAME = "--game", "connect_four", "--jobs", 1
OBEYS = """
from hegemon_kit import run
run(lambda decision: decision.legal[len(decision.ask("Hello")) % len(decision.legal)])
"""


def table(out):
    with (out / "standings.csv").open(encoding="utf-8-sig") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def test_play_reports_tokens_cost_and_illegal_answers(provider, tmp_path, monkeypatch):
    monkeypatch.setenv("HEGEMON_MODELS", provider.listing(tmp_path / "models.toml", small=10))
    provider.script = ["Hm."]
    played = hegemon("play", "model:small", "house:random", *GAME, "--games", 2, "--json")
    model, house = json.loads(played.stdout)["bots"]
    calls = len(provider.bodies)
    assert model["tokens_a_game"] == 55 * calls
    assert model["dollars_a_game"] == pytest.approx(0.00055 * calls)
    assert model["illegal_share"] == round(1 / calls, 4)
    assert "tokens_a_game" not in house


def test_without_an_endpoint_it_says_what_to_set(folder_with):
    for bot in ("model:small", folder_with(prompt_md="Win.")):
        played = hegemon("play", bot, "house:random", *GAME)
        assert played.exit_code == 1
        assert "Set HEGEMON_MODEL_URL" in played.output


@pytest.mark.parametrize("files", [{"main_py": OBEYS}, {"prompt_md": "Win."}])
def test_rerun_needs_no_provider(files, provider, folder_with, tmp_path, monkeypatch):
    bot, replay = folder_with(**files), tmp_path / "games" / "0001.json"
    provider.script = ["Hm. \n", "\x1b\nMove: 4", "Move: 2"]
    hegemon("play", bot, "house:random", *GAME, "--replays", replay.parent)
    assert all(KEY not in path.read_text() for path in replay.parent.iterdir())
    assert "Hm." not in replay.read_text()
    calls = len(provider.bodies)
    monkeypatch.delenv("HEGEMON_MODEL_URL")

    again = hegemon("rerun", replay, bot)
    assert (again.exit_code, len(provider.bodies)) == (0, calls)
    assert "The same as the replay" in again.output
    assert "not the one in the log" not in again.output
    assert hegemon("rerun", replay, "--seat", 0, "--print").stdout.count('"reply"') == calls

    [(name, text)] = files.items()
    (bot / name.replace("_", ".")).write_text(text.replace("Hello", "Hi").replace("Win", "Try"))
    log = replay.with_name("0001.seat0.log").rename(tmp_path / "moved.log")
    assert "--log" in hegemon("rerun", replay, bot).output
    assert "not the one in the log" in hegemon("rerun", replay, bot, "--log", log).output


def test_a_benchmark_is_one_command(provider, tmp_path, monkeypatch):
    monkeypatch.setenv("HEGEMON_MODELS", provider.listing(tmp_path / "list.toml", good=10, bad=1))
    provider.answer = lambda body: first_legal(body) if body["model"] == "good" else "Hm."
    out = tmp_path / "out"
    done = hegemon("tournament", "model:good", "model:bad", *GAME, "--deals", 2, "--out", out)
    rows = table(out)
    [anchor] = (row for name, row in rows.items() if name.startswith("house:"))
    assert "and cost about $0." in done.stderr
    assert (anchor["elo"], anchor["tokens_a_game"]) == ("1500", "")
    assert int(rows["model:bad"]["elo"]) < int(rows["model:good"]["elo"])
    bad = [rows["model:bad"][title] for title in ("rank", "tokens_a_game", "illegal_share")]
    assert bad == ["3", "330", "1.0"]
    assert hegemon("verify", out / "archive.zip").exit_code == 0


def test_a_house_bot_may_be_both_an_entry_and_the_filler(provider, tmp_path):
    flags = "--game", "civ", "--players", 3, "--deals", 1, "--jobs", 1, "--out", tmp_path
    assert hegemon("tournament", "model:a", "house:greedy", *flags).exit_code == 0
    assert table(tmp_path).keys() == {"model:a", "house:greedy"}
    assert hegemon("verify", tmp_path / "archive.zip").exit_code == 0


def test_a_tournament_goes_on_after_an_outage_and_pays_once(provider, folder_with, tmp_path):
    for name in "ab":
        folder_with(f"class/{name}", prompt_md=f"You are {name}.")

    def run(out):
        return hegemon("tournament", tmp_path / "class", *GAME, "--deals", 2, "--seed", 1, *out)

    run(["--out", tmp_path / "whole"])
    needed, paid = len(provider.bodies), []

    def answer(body):
        if len(paid) == needed - 5:
            return refusal(402, "No credit")
        paid.append(body)
        return first_legal(body)

    provider.answer = answer
    stopped = run(["--out", tmp_path / "out"])
    assert stopped.exit_code == 1
    assert "No credit. No bot is at fault." in stopped.output
    provider.answer, provider.bodies = first_legal, []
    assert run(["--out", tmp_path / "out"]).exit_code == 0
    assert len(provider.bodies) == 5
    assert table(tmp_path / "out") == table(tmp_path / "whole")


def test_a_tournament_checks_its_prompts_side_by_side(provider, folder_with, tmp_path):
    for name in "abc":
        folder_with(f"class/{name}", prompt_md="Win.")
    provider.seconds, provider.answer = 0.2, lambda body: "Hm."
    failed = hegemon("tournament", tmp_path / "class", *GAME, "--out", tmp_path / "out")
    assert "0 bots passed" in failed.output
    assert "got no legal move from its model" in (tmp_path / "out" / "report.txt").read_text()
    assert provider.most_open == 3


def test_similar_asks_no_model(provider, folder_with, tmp_path):
    folder_with("class/a", prompt_md="Win.")
    folder_with("class/b", main_py=OBEYS)
    assert hegemon("similar", tmp_path / "class", *GAME).exit_code == 0
    assert not provider.bodies
