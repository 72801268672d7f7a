import re

import pytest

from arena.bundles import prompt_files
from arena.similarity import code
from arena.similarity.code import Code
from arena.similarity.pairs import CODE_ALARM
from arena.starters import starter_files
from benchmarks.disguises import DISGUISES, disguised
from hegemon_kit.games import find_game

STARTER = starter_files("python", "civ")["main.py"].decode()


def house_bot(game, name):
    with open(f"{find_game(game).folder}/bots/{name}.py", encoding="utf-8") as file:  # noqa: PTH123
        return file.read()


MINIMAX, READER = house_bot("connect_four", "minimax"), house_bot("liars_dice", "reader")


def entry(text, name="main.py"):
    return Code([(name, text.encode())])


def likeness(a, b, ignored=()):
    return code.likeness([a.runs, b.runs], code.union(ignored))[0, 1]


@pytest.mark.parametrize("kind", list(DISGUISES)[:3])
def test_a_disguise_hides_nothing_and_nor_does_other_code(kind):
    copy = disguised(MINIMAX, DISGUISES[kind]) + "\n" + READER
    assert likeness(entry(MINIMAX), entry(copy)) > 0.8


def test_unrelated_bots_are_not_alike():
    assert likeness(entry(MINIMAX), entry(READER)) < 0.15


@pytest.mark.parametrize("language", ["javascript", "c", "cpp", "rust", "go", "java"])
def test_renaming_and_layout_hide_nothing_in_any_language(language):
    path, data = next(iter(starter_files(language, "civ").items()))
    original = data.decode()
    copy = re.sub(r"\b(legal|view|action|message|seat)\b", r"my_\1", original)
    copy = copy.replace(" {\n", "\n{ /* mine */\n\n").replace(", ", ",").replace("\n", "\r\n")
    assert likeness(entry(original, path), entry(copy, path)) > 0.9
    assert likeness(entry(original, path), entry(copy, path), [code.starter_runs("civ")]) == 0


PROMPT = """You are a careful player. Before each move, check whether you can win at once, and if
so, play that column. Next check whether the opponent threatens four in a row, and block it.
Otherwise prefer the centre column, since it takes part in most lines."""
SAME_IDEAS = """Win at once if you can. If the opponent could get four in a row, block that column.
Before you move, check the diagonals with care. The centre column is the best, so play there."""
JAPANESE = "勝てる列を探し、次に相手の四連を防ぎ、なければ中央の列に近い所を選んでください。"


def test_prompts_are_compared_by_their_words():
    def alike(a, b):
        a, b = (entry(prompt_files.STARTER + text, "prompt.md") for text in (a, b))
        return likeness(a, b, [code.starter_runs("connect_four")])

    copy = PROMPT.replace("careful", "good").replace("centre", "**middle**").replace(". ", "\n- ")
    assert alike(PROMPT, copy.upper()) > 0.6
    assert alike(JAPANESE, JAPANESE.replace("、", " ")) > CODE_ALARM
    assert alike(PROMPT, SAME_IDEAS) < 0.1
    assert alike("", "") == 0
    assert not code.is_compared("README.md", 100)


def test_what_many_have_is_handed_out_and_what_a_few_have_is_not():
    for holders, is_common in ((10, False), (11, True)):
        common = code.common_runs([entry(MINIMAX).runs] * holders + [entry(READER).runs] * 2)
        assert bool(len(common)) == is_common


def test_the_passages_are_the_shared_lines_and_not_the_starters():
    copy = disguised(MINIMAX, DISGUISES["Also renamed"])
    a = Code([("main.py", STARTER.encode()), ("think.py", MINIMAX.encode())])
    [(ours, theirs), *_] = code.passages(a, entry(f"{STARTER}{copy}"), code.starter_runs("civ"))
    assert (ours.path, theirs.path) == ("think.py", "main.py")
    assert ours.lines == MINIMAX.split("\n")[ours.first_line - 1 :][: len(ours.lines)]
    assert len(ours.lines) > MINIMAX.count("\n") / 2
    assert theirs.first_line > STARTER.count("\n")


def test_files_with_no_code_are_like_nothing():
    odd = Code([("a.py", b""), ("b.c", b"\xff\0/*"), ("book.txt", MINIMAX.encode())])
    assert likeness(odd, odd) == 0
    assert code.passages(odd, odd, code.union([])) == []
