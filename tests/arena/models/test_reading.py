"""Replies, logs, bundles and the operator's list."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.bundles.prompt_files import model_of, read_prompt
from arena.bundles.unpacking import unpack
from arena.models.catalog import InvalidModel, find_model, listed_models
from arena.models.provider import Completion, Message
from arena.models.transcript import Recorded, Transcriber
from arena.players.logs import Passage, as_text, from_text
from arena.players.prompts import NoMove, Prompter
from hegemon_kit.games import find_game
from hegemon_kit.narration import Narrator


class Named(Narrator):
    def names_of(self, view, legal):
        return view.get("names") or super().names_of(view, legal)


def read(reply, legal, names=None):
    prompter = Prompter(find_game("connect_four"), {"seat": 0, "players": 2, "rules": {}}, "")
    prompter._narrator = Named(["a", "b"])
    return prompter.action_in(reply, {"view": {"names": names}, "legal": legal})


def test_a_prompt_numbers_the_things_in_a_list():
    view = {"stars": [{"x": 4}, {"x": 7}], "board": ["...", ".X."]}
    lines = Narrator(["a"]).position(view, 0)
    assert lines == ["stars:", '  0: {"x": 4}', '  1: {"x": 7}', "board:", "  ...", "  .X."]


@pytest.mark.parametrize(
    "reply",
    [
        "Move: 3",
        "move:3.",
        "Move: 1\nNo, that loses.\r\nMove: 3\r\n",
        "**Move:** 3",
        "**Move: 3**",
        "**Move**: `3`",
        "### Move:\n3",
        "```\nMove: 3\n```",
        "The middle is best. Move: 3",
        'Move: "3"',
    ],
)
def test_a_move_is_read_as_models_write_it(reply):
    assert read(reply, [1, 3]) == 3


@pytest.mark.parametrize(
    "reply",
    ["3", "I play 3.", "Move: 3 or 1", "Move: 31", "Move: true", "A bad move: 3", "Move:", ""],
)
def test_no_move_is_guessed(reply):
    with pytest.raises(NoMove):
        read(reply, [1, 3])


@pytest.mark.parametrize(
    ("said", "legal", "names", "action"),
    [
        ("bxc3", [7, 8], ["Bxc3", "bxc3"], 8),
        ("7", [7, 8], ["Bxc3", "bxc3"], 7),
        ("NF3", [7, 8], ["Nf3", "e4"], 7),
        ("1", [0, 1], ["1", "2"], 1),
        ("0 (1)", [0, 1], ["1", "2"], 0),
        ('{"b":2,\n "a":1}', ["call", {"a": 1, "b": 2}], None, {"a": 1, "b": 2}),
        ("Call.", ["call", {"a": 1}], None, "call"),
        ("```json\n[1,\n 2]\n```", None, None, [1, 2]),
    ],
)
def test_an_action_or_its_name(said, legal, names, action):
    assert read(f"Move: {said}", legal, names) == action


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*"a \n\r\t|\x00\x7f\x85\u2028é", "--- end ---", "[reply]"])))
def test_a_saved_log_gives_each_reply_back_exactly(pieces):
    reply, asked = Completion("".join(pieces), tokens=1234), [Message("user", "".join(pieces))]
    saved = as_text([Passage(4, Transcriber(5000).write("0-4-0-ab", asked, reply, 1234))])
    recorded = Recorded(text for _, text in from_text(saved.replace("\n", "\r\n")))
    assert (recorded.complete("0-4-0-ab", asked, 1), recorded.budget) == (reply, 5000)


@pytest.mark.parametrize("name", ["prompt.md", "Prompt.MD", "prompt.md.txt", "prompt (1).md"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_prompt_as_people_save_it(name, encoding, tmp_path):
    (folder := tmp_path / "mine" / "inner").mkdir(parents=True)
    (folder / name).write_bytes("Zähle die Münzen.\r\nimport this\r\n".encode(encoding))
    (folder / "hegemon.toml").write_bytes('Model = "small"\r\n'.encode(encoding))
    (folder / "README.md").write_text("Mine")
    bundle = unpack(folder.parent, tmp_path / "out")
    assert (bundle.runtime, model_of(bundle)) == ("prompt", "small")
    assert read_prompt(bundle) == "Zähle die Münzen.\nimport this\n"
    assert unpack(bundle.folder, tmp_path / "again").digest == bundle.digest


def test_beside_code_a_prompt_is_data(folder_with, tmp_path):
    folder = folder_with(prompt_md="Win.", bot_py="import sys")
    assert unpack(folder, tmp_path / "out").runtime == "python"


PRICES = "input_price = 1\noutput_price = 2\n"


@pytest.fixture
def listing(tmp_path, monkeypatch):
    monkeypatch.setenv("HEGEMON_MODELS", str(tmp_path / "models.toml"))
    monkeypatch.setenv("HEGEMON_MODEL_URL", "http://localhost:8080/v1")
    monkeypatch.setenv("HEGEMON_MODEL_KEY", "a secret key")
    return (tmp_path / "models.toml").write_text


def test_a_key_goes_only_to_its_own_endpoint(listing):
    listing(f'[a]\n{PRICES}[b]\n{PRICES}url = "http://localhost:9/v1"')
    assert [model.key for model in listed_models().values()] == ["a secret key", ""]
    assert "secret" not in repr(listed_models())
    assert find_model("a").dollars(1000, 500) == 0.002
    with pytest.raises(InvalidModel, match=r"no model c\. It lists: a, b"):
        find_model("c")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[a]\ninput_price = 1", "output_price"),
        (f"[a-1.5]\n{PRICES}", "needs quotes"),
        ("[a]\ninput_price = -1\noutput_price = nan", ">= 0"),
        (f'[a]\n{PRICES}key = "sk-secret"', "unknown field `key`"),
        (f'[a]\n{PRICES}key_variable = "sk-secret"', "never goes in this file"),
        (f'[a]\n{PRICES}url = "localhost:8080"', "an address such as"),
        (f'[a]\n{PRICES}url = "http://me:sk-secret@localhost"', "no key in it"),
        (f"[a]\n{PRICES}request = {{stream = true}}", "`stream`"),
        ("a: 1", "not valid TOML"),
    ],
)
def test_a_wrong_list_is_explained(text, cause, listing):
    listing(text)
    with pytest.raises(InvalidModel, match=cause) as error:
        listed_models()
    assert "sk-secret" not in str(error.value)
