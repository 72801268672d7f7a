import json

import pytest

from arena import contestants
from arena.check import check
from arena.games import find_game
from arena.players.faults import Reason
from arena.players.logs import as_text
from arena.players.player import Conditions
from hegemon_kit.games import GAMES
from hegemon_kit.playthrough import Clock
from tests.games import BUILDERS, HARVEST, HIDE, NIM, NIM_TEXT, RELAY, SEALED_BIDS, TUG
from tests.provider import KEY, completion

ASKS = """
import os
from hegemon_kit import ModelError, run

def choose(decision):
    try:
        print("said", decision.ask(PROMPT), decision.tokens_left)
    except ModelError as error:
        print("failed:", error)
    return decision.legal[0]

PROMPT = "Hello"
"""


def asking(more=""):
    return f"{ASKS}\n{more}\nrun(choose)\n"


@pytest.mark.parametrize(
    "game", [*GAMES, "openspiel:kuhn_poker", BUILDERS, HARVEST, HIDE, NIM, RELAY, SEALED_BIDS, TUG]
)
def test_a_bare_model_plays_every_game(game, play):
    if ":" in game:
        pytest.importorskip("pyspiel")
    record = play(game=game, players=find_game(game).table_sizes[0])
    record.replay.verify()
    assert not record.faults
    assert record.usage[0].answers
    assert not record.usage[0].illegal


def test_a_model_plays_a_game_of_plain_text(play, provider):
    provider.answer = lambda body: "I take one.\nMove: 1"
    record = play(game=NIM_TEXT, others="model:large")
    assert not record.faults
    assert "You answered:\n1" in provider.bodies[-1]["messages"][1]["content"]


def test_where_no_actions_are_listed_the_game_gives_the_reason(play, provider):
    provider.script = ['Move: {"no": "such thing"}']
    record = play(game=BUILDERS)
    assert not record.faults
    assert record.usage[0].illegal == 1
    assert "Your reply cannot be played." in provider.bodies[1]["messages"][-1]["content"]


def test_the_prompt_has_the_rules_the_instructions_and_the_moves(play, provider, folder_with):
    play(folder_with(prompt_md="Prefer the middle."))
    system, user = (message["content"] for message in provider.bodies[1]["messages"])
    assert "four\ndiscs in a row wins" in system
    assert system.endswith("Prefer the middle.")
    assert "Seat 0 drops a disc in column A." in user


def test_a_bad_answer_is_asked_for_again_twice_with_the_reason(play, provider):
    provider.script = ["Column 3 looks best.", completion("Move: 3", finish="length"), "Move: 4"]
    record = play()
    reasons = [body["messages"][-1]["content"] for body in provider.bodies[1:3]]
    assert "no line that starts with `Move:`" in reasons[0]
    assert "cut off" in reasons[1]
    assert (record.replay.moves[0].action, record.usage[0].illegal) == (4, 2)


def test_after_three_bad_answers_it_forfeits(play, provider):
    provider.answer = lambda body: "Move: 9"
    record = play()
    assert record.faults[0].reason is Reason.ILLEGAL
    assert (len(provider.bodies), record.usage[0].illegal_share) == (3, 1)


def test_or_else_the_default_action_is_played(play, provider, monkeypatch):
    rules = find_game("connect_four")
    monkeypatch.setattr(rules, "default_action", lambda game, seat: game.legal_for(seat)[-1])
    provider.script = [completion(None), "\x1b[2J", "Move: 9"]
    record = play()
    assert not record.faults
    assert (record.replay.moves[0].action, record.replay.moves[0].default) == (6, "illegal")


def test_a_bot_is_stopped_and_off_its_clock_while_it_waits(play, provider, folder_with):
    provider.seconds = 0.4
    watcher = """
import threading, time
def watch():
    while True:
        before = time.monotonic()
        time.sleep(0.01)
        if time.monotonic() > before + 0.35:
            print("was stopped")
threading.Thread(target=watch, daemon=True).start()
PROMPT = [{"role": "user", "content": "Hello"}]
"""
    record = play(folder_with(main_py=asking(watcher)), clock=Clock(300, 0))
    assert not record.faults
    assert max(move.ms for move in record.replay.moves) < 300
    assert "was stopped" in as_text(record.logs[0])


def test_its_own_time_between_calls_adds_up(play, folder_with):
    slow = """
import time
def choose(decision):
    for _ in range(20):
        time.sleep(0.05)
        decision.ask("Hello")
    return 0
"""
    record = play(folder_with(main_py=asking(slow)), clock=Clock(200, 0))
    assert record.faults[0].reason is Reason.TIMEOUT


def test_past_its_budget_it_must_still_move(play, provider, folder_with, monkeypatch):
    monkeypatch.setenv("HEGEMON_MODEL_TOKENS", "200")
    record = play(folder_with(main_py=asking()))
    log = as_text(record.logs[0])
    assert not record.faults
    assert [body["max_tokens"] for body in provider.bodies] == [198, 88]
    assert "Move: OK 90\n" in log
    assert "failed: This prompt has about 2 tokens, and only 0 are left" in log


@pytest.mark.parametrize(
    "prompt",
    [
        [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "x"}}]}],
        [{"role": "user", "content": "Hello", "tool_calls": []}],
        [{"role": "tool", "content": "Hello"}],
        {"model": "large", "messages": []},
        [],
        None,
        "\ud800",
        "x" * 1_100_000,
    ],
    ids=range(8),
)
def test_only_text_reaches_the_provider(prompt, play, provider, folder_with):
    source = asking("import json; PROMPT = json.load(open('prompt.json'))")
    record = play(folder_with(main_py=source, prompt_json=json.dumps(prompt)))
    assert not record.faults
    assert not provider.bodies
    assert "failed: This" in as_text(record.logs[0])


def test_any_language_asks_with_one_line_and_chooses_nothing_else(play, provider, folder_with):
    script = r"""
read -r start; echo "$start" >&2; env >&2; echo '{"ready":true}'
while read -r line; do
  case "$line" in *'"decide"'*) ;; *) exit;; esac
  echo '{"ask":"Hello","model":"large","url":"elsewhere"}'
  read -r reply; echo "$reply" >&2
  id=${line#*'"id":'}; legal=${line#*'"legal":['}
  echo "{\"id\":${id%%,*},\"action\":${legal%%[],]*}}"
done
"""
    record = play(folder_with(run_sh=script))
    log = as_text(record.logs[0])
    assert not record.faults
    assert '"model":"small","tokens_left":1000000}' in log
    assert '\\nMove: OK","cut_off":false,"tokens_left":999890}' in log
    assert {(body["model"], *sorted(body)) for body in provider.bodies} == {
        ("small", "max_tokens", "messages", "model")
    }
    assert KEY not in log
    assert provider.url not in log


def test_asking_without_end_runs_the_clock_out(play, provider, folder_with):
    endless = """
def choose(decision):
    while True:
        try:
            decision.ask("Hello")
        except ModelError:
            pass
"""
    record = play(folder_with(main_py=asking(endless)), clock=Clock(1000, 0))
    assert record.faults[0].reason is Reason.TIMEOUT
    assert len(provider.bodies) == 100


def test_a_bot_that_names_no_model_cannot_ask(play, provider, folder_with):
    record = play(folder_with(main_py=asking(), hegemon_toml='[parameters]\nmodel = "small"'))
    assert "failed: This bot has no model" in as_text(record.logs[0])
    assert not provider.bodies
    assert not record.usage


def test_a_prompt_fails_its_check_only_if_its_model_never_moves(
    local_sandbox, provider, folder_with
):
    bot = contestants.load(local_sandbox, folder_with(prompt_md="Win."), "connect_four")
    tables, notes = [(2, Conditions("connect_four"))], []
    provider.script = ["Move: 3", "Hm.", "Hm.", "Hm."]
    assert check(local_sandbox, bot, tables, notes.append) is None
    assert "no legal move from its model" in notes[0]
    provider.answer = lambda body: "Hm."
    assert "no legal move from its model" in check(local_sandbox, bot, tables).summary


def test_a_prompt_is_told_its_parameters(play, provider, folder_with):
    settings = 'model = "small"\n[parameters]\nrisk = {value = 1, min = 0, max = 3}'
    play(f"{folder_with(prompt_md='Win.', hegemon_toml=settings)}@risk=2")
    assert provider.bodies[0]["messages"][0]["content"].endswith('Your parameters: {"risk": 2}')
