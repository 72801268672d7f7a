import re
import shlex
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from hegemon_kit.extras import how_to_install

ROOT = Path(__file__).parents[1]
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]


@pytest.mark.parametrize(
    "extra", ["gymnasium", "models", "openspiel", "pettingzoo", "postgres", "s3"]
)
def test_the_advice_installs_what_the_extra_has(extra):
    advised = shlex.split(how_to_install(extra).partition("pip install ")[2])
    wanted = (line.partition(";")[0] for line in EXTRAS[extra])
    assert list(map(Requirement, advised)) == list(map(Requirement, wanted))


def test_the_manual_never_installs_our_name_from_an_index():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("engine/**/*.md")]
    ours = re.compile(r"""hegemon\[|pip install ["']?hegemon""")
    assert [page.name for page in pages if ours.search(page.read_text())] == []
