"""Opens each way of running programs by name, or skips the test where the host lacks it."""

import subprocess

import pytest

from sandbox.interface import SandboxError
from sandbox.local.backend import LocalSandbox
from sandbox.local.confinement import require
from tests.services import missing

DOCKER = pytest.param("docker", marks=pytest.mark.services)
TUNNEL = pytest.param("tunnel", marks=pytest.mark.services)
CONFINED = ["bubblewrap", "landlock", DOCKER, TUNNEL]
# Where Landlock adds little of its own, it runs with the slow tests, to keep `make test` short.
LANDLOCK_LATER = pytest.param("landlock", marks=pytest.mark.services)


def only(*back_ends):
    return pytest.mark.parametrize("back_end", back_ends, indirect=True)


def require_docker():
    from sandbox.containers.engine import connect

    try:
        connect().close()
    except SandboxError as error:
        missing(str(error))


def open_back_end(name, options):
    if name in ("docker", "tunnel"):
        from sandbox.containers.backend import DockerSandbox

        require_docker()
        return DockerSandbox(options, tunnelled=name == "tunnel")
    if name == "best local":
        return LocalSandbox(options)
    if name != "none" and (reason := _host_lacks(name)):
        pytest.skip(reason)
    return LocalSandbox(options, [name])


def _host_lacks(walls):
    """Asked apart from the sandbox's own trial, so that a broken sandbox is not just skipped."""
    try:
        require(walls)
    except SandboxError as error:
        return str(error)
    if walls == "bubblewrap":
        command = "bwrap --unshare-pid --unshare-net --ro-bind / / --proc /proc --size 4096"
        answer = subprocess.run([*command.split(), "--tmpfs", "/tmp", "true"], capture_output=True)
        return answer.returncode and f"bubblewrap cannot work here: {answer.stderr.decode()}"
    return None
