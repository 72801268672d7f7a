import io
import json
import subprocess
import sys

import pytest

from arena.bundles.bundle import BundleLimits
from arena.bundles.unpacking import unpack, unpack_file
from arena.starters import LANGUAGES, starter_files, starter_zip, write_starter
from sandbox.runtimes import RUNTIMES


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_download_and_the_folder_are_the_same_bot(language, tmp_path):
    write_starter(language, tmp_path / "written", "civ")
    written = unpack(tmp_path / "written", tmp_path / "a", BundleLimits())
    download = io.BytesIO(starter_zip(language, "civ"))
    downloaded = unpack_file(download, "bot.zip", tmp_path / "b", BundleLimits())
    assert (written.runtime, written.digest) == (language, downloaded.digest)


@pytest.mark.parametrize("language", [name for name in LANGUAGES if LANGUAGES[name].package])
def test_a_starter_names_its_package_and_the_image_has_it(language):
    starter = LANGUAGES[language]
    assert starter.package.encode() in starter_files(language, "civ")[starter.source]
    assert starter.package in RUNTIMES[language].apt


def test_the_python_starter_is_one_file_for_bare_python():
    source, _settings = starter_files("python", "civ").values()
    view = {"players": [{"area": {"science": 1, "culture": 2}}]}
    messages = [
        {"type": "start", "seat": 0, "bot_seed": 1},
        {"type": "decide", "id": 0, "view": view, "legal": ["play science", "play culture"]},
    ]
    lines = "".join(json.dumps(message) + "\n" for message in messages)
    output = subprocess.check_output([sys.executable, "-IS", "-c", source], input=lines, text=True)
    assert output == '{"ready": true}\n{"id": 0, "action": "play culture"}\n'
