import pytest

from .archives import BOT, PROJECT, inside, read_folder, zipped

JAVA = b"public class %s {\n  public static void main(String[] args) {}\n}\n"
SOURCES = {
    "main.py": BOT,
    "main.js": b"const readline = require('readline');\n",
    "main.c": b"#include <stdio.h>\nint main(void) {}\n",
    "main.cpp": b"#include <iostream>\nint main() {}\n",
    "main.rs": b"use std::io;\nfn main() {}\n",
    "main.go": b'package main\n\nimport "fmt"\n',
    "Main.java": b"import java.util.Scanner;\n" + JAVA % b"Main",
    "run.sh": b"#!/usr/bin/env bash\ncat\n",
}
RUNTIMES = ["python", "javascript", "c", "cpp", "rust", "go", "java", "shell"]


@pytest.mark.parametrize(("entry", "runtime"), list(zip(SOURCES, RUNTIMES, strict=True)))
def test_one_source_file_is_the_same_bot_under_any_name(upload, entry, runtime):
    source, suffix = SOURCES[entry], entry.partition(".")[2]
    clean = upload({entry: source})
    assert (clean.source.runtime, clean.source.entry) == (runtime, entry)
    names = [f"私の bot.{suffix}", entry.upper(), f"bot.{suffix}.txt", f"bot.{suffix} (1)"]
    for name in [*names, "bot", "bot.txt", "bot.zip", "", "../..\\\0\ud800" + "x" * 300]:
        assert upload(source, name).digest == clean.digest, name


@pytest.mark.parametrize(
    ("names", "entry", "kept"),
    [
        (["Main.py", "util.py"], "main.py", ["main.py", "util.py"]),
        (["main.py.txt", "util.py"], "main.py", ["main.py", "util.py"]),
        (["main.py", "main.py.txt"], "main.py", None),
        (["main.py", "old/main.py", "web/main.js"], "main.py", None),
        (["old/main.py", "old/util.py"], "main.py", ["main.py", "util.py"]),
        (["main.cc", "util.cc"], "main.cpp", ["main.cpp", "util.cc"]),
        (["bot.mjs"], "main.mjs", ["main.mjs"]),
        (["Cargo.toml", "src/main.rs"], "Cargo.toml", None),
        (["Cargo.toml", "main.rs"], "Cargo.toml", None),
        (["bot.c", "cards.h", "build.sh"], "main.c", ["main.c", "cards.h", "build.sh"]),
        (["src/main.py", "tests/main.py", "README.md"], "main.py", ["main.py"]),
        (["Main.java", "run.sh.txt"], "Main.java", None),
        (["run.sh", "bot.rb"], "run.sh", None),
    ],
)
def test_the_entry_is_found_by_its_name(upload, names, entry, kept):
    bundle = upload(dict.fromkeys(names, b"code\n"))
    assert bundle.entry == entry
    assert set(read_folder(bundle.folder)) == set(kept or names)


@pytest.mark.parametrize(
    ("source", "entry"),
    [
        (JAVA % b"Clever", "Clever.java"),
        (b'// public class Old {\nclass A { String s = "}"; }\n' + JAVA % b"B", "B.java"),
        (b"class A { public class I {} }\nclass B { static void main(String[] a) {} }", "B.java"),
    ],
)
def test_a_lone_java_file_is_named_after_its_class(upload, source, entry):
    assert upload(source, "Main.java").entry == upload(source, "bot (2).java").entry == entry


@pytest.mark.parametrize("top", ["", "project/"])
@pytest.mark.parametrize("aside", ["old", "Backup 2", "tests", "examples/first"])
def test_an_entry_that_is_set_aside_does_not_play_for_the_bot_beside_it(refusal, top, aside):
    message = refusal({f"{top}bot.py": b"code\n", f"{top}{aside}/main.py": b"code\n"})
    assert f'"{top}{aside}/main.py" has an entry\'s name' in message
    assert f'spare copy next to "{top}bot.py"' in message


def test_a_run_sh_that_only_starts_main_py_is_the_python_bot(upload):
    script = b'#!/bin/sh\r\nset -eu\r\ncd "$(dirname "$0")"\r\nexec python3 -u main.py "$@"\r\n'
    assert upload(PROJECT | {"run.sh": script}).digest == upload(PROJECT).digest


def test_a_run_sh_that_does_more_is_the_entry(upload):
    bundle = upload(PROJECT | {"run.sh": b"python3 main.py --depth 3\n"})
    assert (bundle.runtime, bundle.entry) == ("shell", "run.sh")


@pytest.mark.parametrize(
    "names",
    [
        ["main.js", "main.py"],
        ["Main.py", "main.py"],
        ["main.py", "run.sh"],
        ["new/main.py", "old/src/main.py"],
    ],
)
def test_two_entries_are_both_named(refusal, names):
    message = refusal(dict.fromkeys(names, b"code\n"))
    assert f'More than one entry file: found "{names[0]}", "{names[1]}".' in message


@pytest.mark.parametrize(
    ("content", "name", "expected"),
    [
        ({"a.py": BOT, "b.py": BOT}, "", 'No entry file: found "a.py", "b.py". Name the file'),
        ({f"{n}.py": BOT for n in range(20)}, "", "and 12 more"),
        ({"README.md": BOT}, "", "No entry file"),
        ({"a.zip": zipped(PROJECT), "b.zip": zipped(PROJECT)}, "", '"a.zip", "b.zip"'),
        ({}, "", "holds no files"),
        ({".git/HEAD": b"1"}, "", 'no files but ".git/"'),
        (b"", "bot.py", '"bot.py" is empty'),
        ({"main.py": b"\xef\xbb\xbf \r\n", "util.py": BOT}, "", '"main.py" is empty'),
        (b"hello\n", "bot", 'the language of "bot" is not clear'),
        (BOT + SOURCES["main.c"], "bot", "is not clear"),
        (SOURCES["main.js"], "bot.kt", "no runtime here"),
        (b'{\n "cells": []}', "bot.ipynb", "Jupyter notebook"),
        ({"bot.ipynb": b'{"cells": []}', "book.csv": b"1"}, "", "Jupyter notebook"),
        (b"{\\rtf1 import sys}", "bot.py", "plain text"),
        ({"[Content_Types].xml": b"<", "word/document.xml": b"<"}, "", "office document"),
        (b"\n<!DOCTYPE html>", "bot.py", "web page"),
        (b"\x7fELF\2\1\0", "bot", "compiled program"),
        ({"Main.class": b"\xca\xfe\0"}, "bot.jar", "no source"),
        (b"\x89PNG\0\0", "bot.py", "neither source code nor a known archive"),
    ],
)
def test_what_is_not_a_bot_is_told_what_it_is(refusal, content, name, expected):
    assert expected in refusal(content, name)


def test_the_author_is_told_what_was_changed(upload):
    files = inside("bot/", {"Main.py": BOT, "node_modules/a/b.js": b"1"}) | {"README.md": b"1"}
    assert upload(files).notes == (
        '"bot/Main.py" is the entry, and runs as "main.py".',
        'Left out: "README.md", "bot/node_modules/".',
    )
