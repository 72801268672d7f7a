import io
import os
import stat
import subprocess
import sys

import pytest

from arena.bundles.bundle import BundleError
from arena.bundles.packing import pack
from arena.bundles.unpacking import unpack

from .archives import BOT, PROJECT, inside, read_folder, tarred, write_folder, zipped

JUNK = dict.fromkeys(
    [
        *("__MACOSX/._main.py", "._main.py", "data/.DS_Store", "Icon\r", "Thumbs.db", "main.py~"),
        *(".git/hooks/run.sh", ".gitignore", ".idea/bot.iml", "helpers/__pycache__/cards.pyc"),
        *(".venv/lib/pip/main.py", "venv/bin/activate", "node_modules/left/main.js"),
        *("my env/pyvenv.cfg", "my env/Scripts/x.py", "my env/Lib/site-packages/pip/main.py"),
        *("conda/conda-meta/history", "conda/bin/python", "target/CACHEDIR.TAG", "target/doc/a"),
        *("build/CMakeCache.txt", "build/bot", "replays/0001.json", "out/0001.seat0.log"),
        *("fetched/game-4.json", "fetched/game-4.seat1.log"),
    ],
    b"junk",
)
TEXT = "# 強いボットの表\nprint('ok')\n"


@pytest.mark.parametrize("packer", [zipped, tarred])
def test_junk_is_left_out_of_an_archive(upload, packer):
    assert read_folder(upload(packer(inside("bot/", PROJECT | JUNK))).folder) == PROJECT


def test_a_working_folder_is_cleaned_and_left_unchanged(tmp_path, upload):
    folder = write_folder(tmp_path / "work", PROJECT | JUNK)
    (folder / "my env/lib64").symlink_to("Lib")
    before = read_folder(folder)
    assert unpack(folder, tmp_path / "out").digest == upload(PROJECT).digest
    assert read_folder(folder) == before


def test_a_bot_inside_its_own_virtual_environment_is_found(upload):
    files = PROJECT | {"pyvenv.cfg": b"1", "bin/activate": b"1", "lib/x.py": b"1"}
    assert read_folder(upload(inside("venv/", files)).folder) == PROJECT


def test_folders_that_only_sound_like_junk_are_kept(upload):
    names = ["env/game.py", "lib/a.py", "bin/b", "target/c", "build/d", "replays/book.json"]
    files = PROJECT | dict.fromkeys(names, b"1")
    assert read_folder(upload(files).folder) == files


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932"]
)
def test_source_text_becomes_plain_utf8(upload, encoding, newline):
    text = "import sys\n" + TEXT
    bundle = upload(text.replace("\n", newline).encode(encoding), "bot.txt")
    assert read_folder(bundle.folder) == {"main.py": text.encode()}


def test_one_kanji_is_enough_for_shift_jis(upload):
    text = "# 林\nprint(1)\n"
    assert read_folder(upload(text.encode("cp932"), "bot.py").folder) == {"main.py": text.encode()}


def test_western_source_text_keeps_its_accents(upload):
    text = "// Größe\nfn main() {}\n"
    assert read_folder(upload(text.encode("cp1252")).folder) == {"main.rs": text.encode()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("main.py", ("# -*- coding: euc-jp -*-\n" + TEXT).encode("euc-jp")),
        ("run.sh", b"#!/bin/sh\ntail -n 1 $0 | gunzip\n\x1f\x8b\0\r\n"),
    ],
)
def test_source_that_conversion_would_break_is_left_alone(upload, name, content):
    assert read_folder(upload(content, name).folder) == {name: content}


def test_data_is_never_altered(upload):
    names = ["book.txt", "book.csv", "book.json", "book", "book.rs"]
    files = PROJECT | dict.fromkeys(names, b"\xef\xbb\xbf#!/1\r\n")
    assert read_folder(upload(files).folder) == files


def test_vendored_crates_keep_their_checksums(upload):
    names = ["vendor/a/Cargo.toml", "vendor/a/src/lib.rs", "vendor/a/.github/workflows/ci.yml"]
    files = {"Cargo.toml": b"[package]\n"} | dict.fromkeys(names, b"1\r\n")
    junk = {"vendor/.DS_Store": b"", ".github/workflows/ci.yml": b""}
    assert read_folder(upload(files | junk).folder) == files


def test_names_do_not_depend_on_the_locale(upload):
    files = {"main.py": BOT, "重み/表": b"1"}
    script = f"from {__package__}.promises import *; print(check_upload({zipped(files)!r}))"
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    output = subprocess.check_output([sys.executable, "-c", script], env=ascii_only, text=True)
    assert output.strip() == upload(files).digest


def test_scripts_and_programs_are_runnable_and_all_is_readable(upload):
    files = {"run.sh": b"\xef\xbb\xbfbin/go\r\n", "bin/go": b"#!/bin/sh\r\n"}
    files |= {"bin/bot": b"\x7fELF\r\n", "book": b"1"}
    previous = os.umask(0o077)
    try:
        folder = upload(files).folder
    finally:
        os.umask(previous)
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in [folder, *folder.rglob("*")]}
    assert modes.pop("book") == 0o644
    assert set(modes.values()) == {0o755}
    assert read_folder(folder) == files | {"run.sh": b"bin/go\n", "bin/go": b"#!/bin/sh\n"}


def test_the_digest_follows_names_and_content(upload):
    variants = [{}, {"a": b""}, {"a": b"b"}, {"ab": b""}, {"a/b": b""}, {"a": b"", "b": b""}]
    assert len({upload({"main.py": BOT} | extra).digest for extra in variants}) == len(variants)


def test_packing_depends_only_on_the_content(upload):
    tidy, messy = upload(PROJECT), upload(tarred(reversed(inside("x/", PROJECT | JUNK).items())))
    os.utime(messy.folder / "main.py", (10**9, 10**9))
    pack(tidy, first := io.BytesIO())
    pack(messy, second := io.BytesIO())
    assert first.getvalue() == second.getvalue()
    assert upload(first.getvalue()).digest == tidy.digest


def test_a_path_that_cannot_be_read_is_named(tmp_path):
    with pytest.raises(BundleError, match=r'bot\.py" cannot be read: No such file'):
        unpack(tmp_path / "bot.py", tmp_path / "out")


def test_a_destination_in_use_is_left_alone(tmp_path):
    folder = write_folder(tmp_path, PROJECT)
    with pytest.raises(ValueError, match="not empty"):
        unpack(folder / "main.py", folder)
    assert read_folder(folder) == PROJECT
