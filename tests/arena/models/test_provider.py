"""A provider's fault is never the bot's."""

import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from arena import referee
from arena.models.accounts import Account, Unavailable
from arena.models.calls import Caller
from arena.models.catalog import find_model
from arena.models.provider import Message
from arena.players.logs import as_text
from sandbox.interface import SandboxError
from tests.provider import KEY, completion, first_legal, hang, raw, refusal, trickle

HELLO = [Message("user", "Hello")]


def ask(name="small"):
    return Caller(find_model(name), Account()).complete("0-0-0-0", HELLO, 100)


def own_moves(record):
    return [move for move in record.replay.moves if move.seat == 0]


FAULTS = {
    "overloaded": refusal(503),
    "limited": refusal(429),
    "a passing refusal": refusal(400),
    "silence": hang,
    "a trickle": trickle,
    "no response": lambda handler: None,
    "half a response": raw('{"choices": [{"mess', Content_Length=500),
    "a web page": raw("<html>Log in</html>"),
    "no choice": raw('{"choices": []}'),
    "an error with status 200": raw('{"error": {"message": "Upstream failed"}}'),
    "a number as the text": completion(7),
    "deep nesting": raw('{"other": ' + "[" * 100_000),
    "negative tokens": completion("Move: 0", usage=(-5, -5)),
    "absurd tokens": completion("Move: 0", usage=(10**18, 1)),
    "a flood": completion("x" * 5_000_000),
    "broken off": completion("Move: 0", finish="error"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_costs_the_bot_nothing(fault, play, provider, monkeypatch):
    monkeypatch.setenv("HEGEMON_MODEL_SECONDS", "1")
    provider.script = [FAULTS[fault]]
    record = play()
    usage, calls = record.usage[0], len(own_moves(record))
    assert not provider.script
    assert not record.faults
    assert (usage.answers, usage.illegal, usage.tokens) == (calls, 0, 110 * calls)


@pytest.mark.parametrize("status", [302, 400, 401, 402, 403, 404, 429, 500, 504])
def test_a_lasting_fault_gives_no_result_and_shows_no_key(status, play, provider):
    provider.answer = lambda body: refusal(status, f"Bad key {KEY}", Location=provider.url)
    with pytest.raises(Unavailable, match=f"small answered with status {status}") as failure:
        play()
    assert KEY not in str(failure.value)
    assert len(provider.bodies) <= 7


def test_a_closed_port_is_named(provider):
    provider.__exit__()
    with pytest.raises(Unavailable, match="small cannot be reached"):
        ask()


@pytest.mark.parametrize("as_date", [False, True])
def test_every_game_heeds_one_retry_after(as_date, provider):
    ask()
    provider.script = [refusal(429, Retry_After=formatdate(time.time() + 2) if as_date else 1)]
    with ThreadPoolExecutor() as threads:
        first = threads.submit(ask)
        time.sleep(0.4)
        assert ask().text
        assert first.result().text
    _, refused, *later = provider.times
    assert len(later) == 2
    assert min(later) - refused >= 0.95


def test_a_long_retry_after_is_passed_on(provider):
    provider.script = [refusal(429, Retry_After=3600)]
    for _ in range(2):
        with pytest.raises(Unavailable) as failure:
            ask()
        assert failure.value.seconds == pytest.approx(3600, abs=30)
    assert len(provider.bodies) == 1


def test_a_prompt_that_alone_is_refused_does_not_stop_the_game(play, provider):
    provider.answer = lambda body: "OK" if len(str(body)) < 500 else refusal(400, "Too long")
    assert "Too long" in play().faults[0].refusal


def test_nor_does_a_prompt_that_alone_runs_out_of_time(play, provider, monkeypatch):
    monkeypatch.setenv("HEGEMON_MODEL_SECONDS", "1")
    provider.answer = lambda body: "OK" if len(str(body)) < 500 else hang
    assert "no whole reply within 1 s" in play().faults[0].refusal
    assert len(provider.bodies) == 3 + 1 + 3


def test_only_sixteen_calls_are_open(provider):
    ask()
    provider.seconds = 0.5
    with ThreadPoolExecutor(24) as threads:
        assert all(reply.text for reply in threads.map(ask, ["small", "large"] * 12))
    assert provider.most_open == 16


def test_a_game_that_is_begun_again_pays_for_no_call_twice(play, provider, monkeypatch):
    farewell, failures = referee.Referee.say_farewell, [SandboxError("lost")]

    def fail_once(*arguments):
        if failures:
            raise failures.pop()
        farewell(*arguments)

    monkeypatch.setattr(referee.Referee, "say_farewell", fail_once)
    record = play()
    assert not failures
    assert len(provider.bodies) == len(own_moves(record))
    play()  # another game, though it has the same deal
    assert len(provider.bodies) == 2 * len(own_moves(record))


def test_the_log_has_the_reasoning_but_never_the_key(play, provider):
    provider.script = [completion(f"<think>Hm.\nMove: 5</think>{KEY}\nMove: 2")]
    provider.answer = lambda body: completion(first_legal(body), reasoning_content=f"Deep {KEY}")
    record = play()
    log = as_text(record.logs[0])
    assert record.replay.moves[0].action == 2
    assert "[reasoning]\n| Hm.\n| Move: 5\n[reply]\n| [key]\n| Move: 2\n" in log
    assert "| Deep [key]" in log
    assert set(provider.keys) == {f"Bearer {KEY}"}


def test_no_other_key_is_sent(provider, monkeypatch):
    monkeypatch.delenv("HEGEMON_MODEL_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    ask()
    assert provider.keys == ["Bearer none"]


def test_it_sends_the_limit_that_the_provider_takes(provider):
    provider.script = [refusal(400, "Use 'max_completion_tokens' instead.")]
    ask()
    assert provider.bodies[-1] == {
        "model": "small",
        "messages": [{"role": "user", "content": "Hello"}],
        "max_completion_tokens": 100,
    }


def test_tokens_that_are_not_reported_are_estimated(provider):
    provider.script = [completion("x" * 400, usage=())]
    assert ask().tokens == 2 + 102
