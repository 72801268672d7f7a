import io
import os
import re
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from arena.starters import LANGUAGES, starter_files
from hegemon.web.pages import manual

from .reading import Html

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_shows_its_starter_and_offers_it_as_a_zip(client, language):
    page, files = Html(client.get(f"/first-bot/?language={language}")), starter_files(language)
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
    assert (tmp_path / "my_bot/main.py").read_bytes() == starter_files("python")["main.py"]
    assert {path.stem for path in installed.glob("hegemon/docs/*.md")} == set(manual.pages())
    for part in ("hegemon/templates/base.html", "hegemon_kit/bot.py", "sandbox/containers"):
        assert (installed / part).exists()
