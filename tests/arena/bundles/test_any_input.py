import zipfile

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from .archives import BOT, PROJECT, inside, tarred, zipped
from .promises import check_upload

seeded = settings(max_examples=100, suppress_health_check=list(HealthCheck))

ARCHIVES = [
    *(zipped(PROJECT, method) for method in (0, 8, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)),
    *(tarred(PROJECT, compression) for compression in ("", "gz", "bz2", "xz")),
]
NAMES = [
    *("main.py", "Main.py", "main.py.txt", "bot.py", "Main.java", "Bot.java", "run.sh", "a.sh"),
    *("Cargo.toml", "main.rs", "src", "target", "tests", "pyvenv.cfg", "lib", "venv", "bin"),
    *("CMakeCache.txt", "CMakeLists.txt", "vendor", ".github"),
    *("README.md", "bot.zip", "bot", "..", ".", "", "C:", "\\", "é", "e\u0301"),
]
CONTENTS = [BOT, b"", b"python3 main.py\r\n", b"public class A {}", b"#!/bin/sh\r\n", ARCHIVES[0]]

names = st.sampled_from(NAMES).map(str.encode) | st.binary(max_size=4)
paths = st.lists(names, min_size=1, max_size=3).map(b"/".join)
contents = st.sampled_from(CONTENTS) | st.binary(max_size=12)
trees = st.dictionaries(paths, contents, min_size=1, max_size=5)


@seeded
@given(trees)
def test_any_tree_is_refused_or_gives_a_stable_bundle(files):
    check_upload(zipped(files))


@seeded
@given(contents, st.text(st.characters(exclude_categories=())) | st.sampled_from(NAMES))
def test_any_single_file_is_refused_or_gives_a_stable_bundle(content, name):
    check_upload(content, name)


@seeded
@given(st.sampled_from(ARCHIVES), st.data())
def test_any_damage_is_refused_or_gives_a_stable_bundle(archive, data):
    start = data.draw(st.integers(0, min(len(archive), 2000)))
    patch = data.draw(st.binary(max_size=8))
    check_upload(archive[:start] + patch + archive[start + data.draw(st.integers(0, 8)) :])


@settings(seeded, max_examples=30)
@given(
    st.lists(st.text("abé表 -", min_size=1, max_size=5), max_size=3),
    st.sampled_from([zipped, tarred]),
    st.permutations(list(PROJECT.items())),
)
def test_folders_order_and_format_never_change_the_digest(folders, packer, files):
    wrapped = inside("".join(f"{folder}/" for folder in folders), dict(files))
    digest = check_upload(packer(wrapped))
    assert digest is not None
    assert digest == check_upload(ARCHIVES[0])
