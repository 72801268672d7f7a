import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from sandbox.interface import SandboxError
from sandbox.options import Options


def test_the_cache_defaults_to_the_users(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert Options.from_environment().cache == tmp_path / "hegemon"
    assert Options.from_environment(cache=Path("data")).cache == Path.cwd() / "data"


def test_settings_are_read_and_can_be_sent_to_a_worker(monkeypatch):
    monkeypatch.setenv("HEGEMON_APT_CPP", " libboost-dev, libeigen3-dev ")
    monkeypatch.setenv("HEGEMON_PIP_PACKAGES", "scipy>=1.11 jax[cpu]")
    monkeypatch.setenv("HEGEMON_SANDBOX_POOL", "3")
    options = pickle.loads(pickle.dumps(Options.from_environment()))
    assert options.apt_packages["cpp"] == ("libboost-dev", "libeigen3-dev")
    assert options.pip_packages == ("scipy>=1.11", "jax[cpu]")
    assert options.pool_size == 3


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("HEGEMON_SANDBOX_POOL", "many"),
        ("HEGEMON_BUILD_SECONDS", "0"),
        ("HEGEMON_APT_C", "gcc; reboot"),
        ("HEGEMON_PIP_PACKAGES", "--index-url=elsewhere"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(SandboxError, match=variable):
        Options.from_environment()


def test_importing_the_package_loads_no_back_end():
    code = "import sandbox, sys; sys.exit(bool({'docker', 'ctypes'} & set(sys.modules)))"
    assert subprocess.call([sys.executable, "-c", code]) == 0
