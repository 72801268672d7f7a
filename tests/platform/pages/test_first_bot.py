import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from arena.starters import LANGUAGES, starter_files
from hegemon.web.pages import manual
from hegemon.web.pages.wheel import build_from_checkout
from tests.site import ROOT

from .reading import Html

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_shows_its_starter_and_offers_it_as_a_zip(client, language):
    page, files = (
        Html(client.get(f"/first-bot/?language={language}")),
        starter_files(language, "civ"),
    )
    assert " ".join(files[LANGUAGES[language].source].decode().split()) in page.text
    [link] = [link for link in page.links if link.endswith(".zip")]
    archive = zipfile.ZipFile(io.BytesIO(client.get(link).content))
    assert {name.partition("/")[2]: archive.read(name) for name in archive.namelist()} == files


def test_the_wheel_in_the_install_command_is_a_whole_hegemon(client, tmp_path):
    [url] = re.findall(r"pip install (\S+)", Html(client.get("/first-bot/")).text)
    wheel, installed = tmp_path / url.rpartition("/")[2], tmp_path / "installed"
    wheel.write_bytes(client.get(url).content)
    flags = ["--no-deps", "--no-index", "--no-compile", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *flags, "--target", installed, wheel], check=True
    )

    # Without site.py the checkout is out of sight, and the libraries are not.
    paths = os.pathsep.join([str(installed), sysconfig.get_path("purelib")])
    command = [sys.executable, "-S", installed / "bin/hegemon", "new", "my_bot"]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": paths}, cwd=tmp_path, check=True)
    assert (tmp_path / "my_bot/main.py").read_bytes() == starter_files("python", "civ")["main.py"]
    pages = [*installed.glob("hegemon/docs/*.md"), *installed.glob("engine/*/*.md")]
    assert {path.stem for path in pages} == {"rules", *manual.pages()}
    for part in ("hegemon/templates/base.html", "hegemon_kit/bot.py", "sandbox/containers"):
        assert (installed / part).exists()
    assert not (installed / "engine/civ/training").exists()

    # A site that was installed so has no git, and serves the same files again.
    (installed / "hegemon/notes.txt").write_text("the operator's own")
    serve = "import sys, hegemon.web.pages.wheel as w; sys.stdout.buffer.write(w.wheel_bytes())"
    again = subprocess.check_output(
        [sys.executable, "-S", "-c", serve], env={"PYTHONPATH": paths}, cwd=tmp_path
    )
    assert contents(again) == contents(wheel.read_bytes())


def contents(wheel):
    """The lines of RECORD may come in any order."""
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return {
        name: sorted(data.split()) if name.endswith("/RECORD") else data
        for name, data in files.items()
    }


@pytest.fixture
def checkout(tmp_path):
    for name in ("pyproject.toml", "hatch_build.py", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    add_files(tmp_path, "engine/game.py", "engine/civ/training/learner.py")
    return tmp_path


def add_files(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def packaged(root):
    return [name for name in contents(build_from_checkout(root)) if ".dist-info/" not in name]


def test_the_wheel_has_neither_the_trainer_nor_what_git_does_not_track(checkout):
    for command in (["init", "--quiet"], ["add", "."]):
        subprocess.run(["git", *command], cwd=checkout, check=True)
    add_files(checkout, "engine/notes [1].txt", "engine/*.py", "arena/drafts/a.py", "docs/é.md")
    assert packaged(checkout) == ["engine/game.py"]


def test_without_git_the_sites_data_still_stays_out_of_the_wheel(checkout, settings):
    settings.DATA = checkout / "engine/data"
    add_files(checkout, "engine/data/secret-key")
    assert packaged(checkout) == ["engine/game.py"]
