import dataclasses

import docker
import pytest

from sandbox import doctor
from sandbox.choice import needs_image, open_sandbox
from sandbox.containers.engine import require_limits
from sandbox.doctor import Health
from sandbox.interface import SandboxError
from sandbox.runtimes import RUNTIMES
from tests.sandbox.back_ends import require_docker


@pytest.fixture
def no_engine(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")


def test_without_an_engine_auto_is_local_and_says_why(no_engine, options):
    assert not needs_image(options)
    with open_sandbox("auto", options) as sandbox:
        assert sandbox.name == "local"
        assert sandbox.explanation.endswith("Docker cannot be used, because no engine answers.")


def test_without_an_engine_docker_is_refused_with_the_cure(no_engine, options):
    with pytest.raises(SandboxError, match="Install and start Docker"):
        open_sandbox("docker", options)


def inside(files):
    return lambda path: files.get(path.removeprefix("/sys/fs/cgroup/"), "Traceback")


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"memory.max": "max", "cpu.max": "max 100000"},
        {"memory/memory.limit_in_bytes": "9223372036854771712", "cpu/cpu.cfs_quota_us": "-1"},
    ],
)
def test_an_engine_that_cannot_enforce_a_limit_is_refused(files):
    with pytest.raises(SandboxError, match="cannot limit memory or CPU time"):
        require_limits({"MemoryLimit": False, "PidsLimit": True}, inside(files))


def test_limits_that_podman_denies_on_cgroup_v2_are_found_in_the_container():
    files = {"memory.max": "268435456", "pids.max": "66", "cpu.max": "100000 100000"}
    require_limits({}, inside(files))


@pytest.mark.services
def test_an_engine_that_denies_the_limits_that_it_has_is_used(options, monkeypatch):
    require_docker()
    info = docker.APIClient.info
    denied = dict.fromkeys(["MemoryLimit", "PidsLimit", "CpuCfsQuota"], False)
    monkeypatch.setattr(docker.APIClient, "info", lambda api: info(api) | denied)
    with open_sandbox("auto", options) as sandbox:
        assert sandbox.name == "docker"


def test_an_unknown_kind_is_refused(options):
    with pytest.raises(SandboxError, match="auto, docker or local, not 'podman'"):
        open_sandbox("podman", options)


def test_a_cache_that_cannot_be_written_is_named(options, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SandboxError, match=str(tmp_path / "file")):
        open_sandbox("local", dataclasses.replace(options, cache=tmp_path / "file"))


def test_the_doctor_gives_a_cure_for_all_that_is_missing(no_engine, options, monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    findings = {(found.back_end, found.subject): found for found in doctor.examine(options)}
    assert findings["docker", "engine"].health is Health.MISSING
    assert findings["local", "Python"].health is Health.GOOD
    assert findings["local", "Java"].health is Health.MISSING
    assert "default-jdk-headless" in findings["local", "Java"].cure
    assert all(found.cure for found in findings.values() if found.health is not Health.GOOD)


@pytest.mark.services
def test_with_an_engine_auto_is_docker(options):
    require_docker()
    with open_sandbox("auto", options) as sandbox:
        assert (sandbox.name, sandbox.confined) == ("docker", True)
    assert not needs_image(options)


@pytest.mark.services
def test_when_the_image_cannot_be_built_auto_is_local_and_docker_shows_the_cause(options):
    require_docker()
    broken = dataclasses.replace(options, base_image="Not A Name")
    assert needs_image(broken)
    with open_sandbox("auto", broken) as sandbox:
        assert "could not build" in sandbox.explanation
    with pytest.raises(SandboxError, match="could not build"):
        open_sandbox("docker", broken)


@pytest.mark.services
@pytest.mark.timeout(900)
def test_in_docker_every_language_passes_its_self_test(options):
    require_docker()
    findings = {found.subject: found for found in doctor.examine_docker(options, True, print)}
    for runtime in RUNTIMES.values():
        assert findings[runtime.title].health is Health.GOOD, findings[runtime.title]
