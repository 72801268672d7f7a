import pytest

from sandbox.runtimes import RUNTIMES

from .commands import hegemon


@pytest.fixture(autouse=True)
def only_python_and_no_docker(monkeypatch, tmp_path):
    monkeypatch.setattr("sandbox.doctor.RUNTIMES", {"python": RUNTIMES["python"]})
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")


def test_one_sandbox_that_runs_python_is_enough():
    result = hegemon("doctor")
    docker, local = result.stdout.split("The local sandbox")
    assert result.exit_code == 0
    assert "missing  engine" in docker
    assert "DOCKER_HOST" in docker
    assert "good     Python" in local


def test_a_wrong_setting_is_named(monkeypatch):
    monkeypatch.setenv("HEGEMON_SANDBOX_POOL", "many")
    result = hegemon("doctor")
    assert result.exit_code == 1
    assert "HEGEMON_SANDBOX_POOL must be a whole number" in result.stderr
