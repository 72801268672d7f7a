import io

import pytest

from arena.bundles import engine_settings
from arena.bundles.bundle import BundleError
from arena.bundles.engine_settings import entry_to_build, read_arguments
from arena.bundles.packing import pack
from arena.bundles.unpacking import unpack, unpack_file
from arena.players.engines import PROTOCOLS

PROGRAM = b"\x7fELF\x02\x01\0\0"
UCI = 'protocol = "uci"\n'


def read_engine(bundle):
    return engine_settings.read_engine(bundle, PROTOCOLS)


@pytest.fixture
def bundle_of(tmp_path):
    def make(settings, files=(("engine", PROGRAM),)):
        for name, content in {"hegemon.toml": settings, **dict(files)}.items():
            path = tmp_path / "bot" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return unpack(tmp_path / "bot", tmp_path / "clean")

    return make


@pytest.mark.parametrize(
    "settings",
    [
        UCI,
        "# mine\r\n  Protocol='UCI'  # chess\r\n",
        UCI.encode("utf-8-sig"),
        UCI.encode("utf-16"),
        f'{UCI}entry = "engine"',
    ],
)
def test_the_line_is_read_however_it_was_saved(bundle_of, settings):
    assert read_engine(bundle_of(settings)) == ("uci", {})


@pytest.mark.parametrize(
    ("files", "entry"),
    [
        ({"bin/my engine": PROGRAM, "libnet.so.1": PROGRAM, "net.nnue": b"\0"}, "bin/my engine"),
        ({"run.sh": "exec ./engine", "engine": PROGRAM}, "run.sh"),
        ({"engine": "#!/bin/sh\nexec stockfish"}, "run.sh"),
        ({"engine.py": "import sys"}, "main.py"),
    ],
)
def test_an_engine_is_the_same_once_it_has_been_stored(bundle_of, tmp_path, files, entry):
    bundle = bundle_of(UCI, files)
    pack(bundle, stored := io.BytesIO())
    stored.seek(0)
    again = unpack_file(stored, "bot.zip", tmp_path / "again")
    assert (bundle.entry, again.entry, again.digest) == (entry, entry, bundle.digest)
    assert read_engine(again).protocol == "uci"


def test_a_program_is_started_with_its_arguments_as_they_are(bundle_of):
    bundle = bundle_of('protocol = "gtp"\narguments = ["--name", "a $b", 3]', {"a b": PROGRAM})
    script = bundle.folder / entry_to_build(bundle)
    assert script.read_text() == """exec './a b' "$@"\n"""
    assert read_arguments(bundle) == ("--name", "a $b", "3")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("protocol = uci", "not valid TOML"),
        ("protocol: uci", "not valid TOML"),
        ('protocol = "xboard"', "unknown protocol"),
        (f"[engine]\n{UCI}", "below a"),
        (f'{UCI}[options]\nHash = "1\\nquit"', "one line of text"),
        (f"{UCI}options = 3", "below the heading"),
        (f'{UCI}arguments = "-v"', "write a list"),
        ('protocol = "gtp"\n[options]\nlevel = 1', "GTP has no options"),
    ],
)
def test_a_wrong_line_is_explained(bundle_of, settings, cause):
    with pytest.raises(BundleError, match=cause):
        _ = read_engine(bundle := bundle_of(settings)), read_arguments(bundle)


def test_one_of_several_programs_must_be_named(bundle_of):
    with pytest.raises(BundleError, match='entry = "avx2"'):
        bundle_of(UCI, {"avx2": PROGRAM, "sse4": PROGRAM})


def test_other_bots_are_no_engines(bundle_of):
    assert read_engine(bundle_of('entry = "a.py"', {"a.py": "import sys"})) is None


SCRIPTS = '[project.scripts]\nplay = "owl.terminal:main"\nowl-engine = "owl.talk:main"\n'
MAIN = 'def main(): input()\nif __name__ == "__main__":\n    main()\n'


@pytest.mark.parametrize(
    ("settings", "files", "entry"),
    [
        (
            UCI,
            {"pyproject.toml": SCRIPTS, "owl/terminal.py": "a", "owl/talk.py": "'uciok'"},
            "talk",
        ),
        (UCI, {"main.py": MAIN, "talk.py": f"import words\n{MAIN}", "words.py": "'uciok'"}, "talk"),
        (UCI, {"main.py": f"import talk\n{MAIN}", "talk.py": f"'uciok'\n{MAIN}"}, "main"),
        ("", {"main.py": MAIN, "bot.py": "from hegemon_kit import run\nrun(min)"}, "bot"),
    ],
)
def test_of_several_scripts_the_one_that_speaks_is_the_entry(bundle_of, settings, files, entry):
    assert bundle_of(settings, files).entry.endswith(f"{entry}.py")
