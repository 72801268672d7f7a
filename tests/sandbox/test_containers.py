"""What only Docker has: containers to configure, lose and reap, and images to build."""

import dataclasses
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import docker
import pytest
from docker.types import Mount

import sandbox as package
from sandbox.containers import engine, reaper
from sandbox.containers.backend import DockerSandbox
from sandbox.containers.images import Image
from sandbox.interface import Ending, Limits, SandboxError, Source, run_to_end
from tests.sandbox.back_ends import only, require_docker
from tests.sandbox.owners import owner
from tests.sandbox.puppet import PUPPET, Puppet
from tests.waiting import wait_until

pytestmark = pytest.mark.services
on_both_routes = only("docker", "tunnel")


@pytest.fixture
def api():
    require_docker()
    with engine.connect() as api:
        yield api


def containers_of(api, pid):
    label = f"{reaper.OWNER_LABEL}={reaper.owner().rpartition('/')[0]}/{pid}"
    return {found["Id"] for found in api.containers(all=True, filters={"label": label})}


@on_both_routes
def test_a_container_is_locked_down(api, puppet):
    container = api.inspect_container(puppet.process.cell.container)
    expected = {
        "NetworkMode": "none",
        "ReadonlyRootfs": True,
        "CapDrop": ["ALL"],
        "SecurityOpt": ["no-new-privileges"],
        "Memory": 256 << 20,
        "MemorySwap": 256 << 20,
        "LogConfig": {"Type": "none", "Config": {}},
    }
    assert {key: container["HostConfig"][key] for key in expected} == expected
    assert container["Config"]["User"] == "65534:65534"


@on_both_routes
def test_a_container_removed_while_idle_is_replaced_silently(api, start_puppet):
    first = start_puppet().process
    first.finish()
    api.remove_container(first.cell.container, force=True, v=True)
    assert start_puppet()("6 * 7") == 42


@on_both_routes
def test_a_container_removed_in_a_run_is_the_sandboxs_failure(api, puppet):
    puppet("None")
    api.remove_container(puppet.process.cell.container, force=True, v=True)
    with pytest.raises(SandboxError):
        puppet.await_end()


@on_both_routes
def test_a_container_that_dies_of_its_memory_limit_is_the_programs_failure(start_puppet):
    """Files belong to no process, so the kernel kills the largest one, which is the launcher."""
    puppet = start_puppet(memory_mib=32, scratch_mib=64)
    fill = "echo 0 > /proc/self/oom_score_adj; exec dd if=/dev/zero of=/tmp/full bs=4k count=12k"
    puppet.tell(f"os.execlp('sh', 'sh', '-c', {fill!r})")
    assert puppet.await_end().ending is Ending.OUT_OF_MEMORY


@on_both_routes
@pytest.mark.parametrize("paused", ["never", "before", "meanwhile"])
def test_a_frozen_container_is_the_hosts_delay(api, puppet, paused):
    puppet("None")
    if paused == "before":
        puppet.process.pause()
    api.pause(puppet.process.cell.container)
    if paused == "meanwhile":
        puppet.process.pause()
    puppet.process.resume()
    time.sleep(1)
    api.unpause(puppet.process.cell.container)
    puppet("None")
    assert puppet.process.host_delay() > 0.9
    puppet.process.pause()
    puppet.process.resume()
    assert puppet.process.host_delay() < 0.9


@on_both_routes
def test_containers_remove_themselves_when_their_owner_is_killed(api, back_end, options):
    with owner(back_end, options.cache) as (process, _):
        wait_until(lambda: len(containers_of(api, process.pid)) == 2)
        process.kill()
    wait_until(lambda: not containers_of(api, process.pid))


def test_opening_reaps_the_containers_of_dead_owners_only(api, options):
    with owner("docker", options.cache) as (process, _):
        wait_until(lambda: len(containers_of(api, process.pid)) == 2)
        DockerSandbox(options).close()
        assert len(containers_of(api, process.pid)) == 2
        for container in containers_of(api, process.pid):
            api.pause(container)  # so that it cannot notice
        process.kill()
    DockerSandbox(options).close()
    assert not containers_of(api, process.pid)


@pytest.mark.parametrize("tunnelled", [False, True])
def test_closing_leaves_no_container_or_volume(api, options, tunnelled):
    before = containers_of(api, os.getpid())
    with DockerSandbox(options, tunnelled=tunnelled) as sandbox:
        program = sandbox.build(PUPPET)
        running = sandbox.start(program, Limits())
        sandbox.start(program, Limits()).finish()
        mounts = api.inspect_container(running.cell.container)["Mounts"]
    assert containers_of(api, os.getpid()) <= before
    volumes = {volume["Name"] for volume in api.volumes()["Volumes"] or ()}
    assert not volumes & {mount.get("Name") for mount in mounts}


def test_an_engine_that_does_not_share_our_files_gets_the_tunnel(api, options, monkeypatch):
    elsewhere = {options.cache.resolve(): Path("/no/such/folder")}
    monkeypatch.setattr("sandbox.containers.backend.own_mounts", lambda api: elsewhere)
    with DockerSandbox(options) as sandbox:
        assert "attach stream" in sandbox.explanation
        assert Puppet(sandbox.start(sandbox.build(PUPPET), Limits()))("6 * 7") == 42


def test_an_image_with_extra_packages_is_built_once_for_all_who_want_it(api, options):
    extended = dataclasses.replace(options, apt_packages={"shell": ("bc",)})
    image, lines = Image("shell", extended), []

    def ensure(_):
        with engine.connect() as own:
            image.ensure(own, lines.append)

    try:
        with ThreadPoolExecutor(3) as threads:
            list(threads.map(ensure, range(3)))
        assert sum("step 1/" in line for line in lines) == 1
        assert any("bc" in layer["CreatedBy"].split() for layer in api.history(image.name))
    finally:
        api.remove_image(image.name)


def test_an_owner_that_is_itself_in_a_container_still_passes_pipes(api, options):
    engine_socket = os.environ.get("DOCKER_HOST", "unix:///var/run/docker.sock")
    if not engine_socket.startswith("unix://"):
        pytest.skip("the engine has no socket to lend to a container")
    image = Image("python", options)
    image.ensure(api, print)
    code = (
        "from sandbox.choice import open_sandbox\n"
        "from sandbox.options import Options\n"
        "with open_sandbox('docker', Options.from_environment()) as opened:\n"
        "    print(opened.explanation)"
    )
    lent = {
        engine_socket.removeprefix("unix://"): "/var/run/docker.sock",
        Path(package.__file__).parent: "/app/sandbox",
        Path(docker.__file__).parent.parent: "/libraries",
    }
    worker = docker.from_env().containers.run(
        image.name,
        ["python3", "-c", code],
        user="root",
        network_mode="none",
        environment={
            "PYTHONPATH": "/app:/libraries",
            "HEGEMON_SANDBOX_CACHE": "/cache",
            "HEGEMON_DOCKER_BASE_IMAGE": options.base_image,
        },
        volumes=[f"{source}:{target}:ro" for source, target in lent.items()],
        mounts=[Mount("/cache", None)],
        detach=True,
    )
    try:
        worker.wait()
        assert worker.logs(stdout=True).endswith(b"Bots run in Docker containers.\n")
    finally:
        worker.remove(force=True, v=True)


def test_a_failed_build_says_why_even_if_the_credential_helper_is_gone(
    options, monkeypatch, tmp_path
):
    (tmp_path / "config.json").write_text('{"credsStore": "uninstalled"}')
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    image = Image("shell", dataclasses.replace(options, base_image="NOT A NAME"))
    with engine.connect() as api, pytest.raises(SandboxError, match="invalid reference format"):
        image.ensure(api, print)


def test_an_engine_that_gives_only_an_errors_detail_is_heard(api, options, monkeypatch):
    monkeypatch.setattr(api, "build", lambda **_: [{"errorDetail": {"message": "disk is full"}}])
    with pytest.raises(SandboxError, match="disk is full"):
        Image("shell", dataclasses.replace(options, base_image="unbuilt")).ensure(api, print)


def test_the_images_have_openblas_and_the_rand_crate(options, tmp_path):
    (tmp_path / "main.py").write_text(
        "import numpy\nprint('openblas' in open('/proc/self/maps').read())"
    )
    (tmp_path / "main.rs").write_text('fn main() { println!("{}", rand::random::<f64>() < 1.0) }')
    output = bytearray()
    with DockerSandbox(options) as sandbox:
        for runtime, entry in (("python", "main.py"), ("rust", "main.rs")):
            program = sandbox.build(Source(tmp_path, runtime, entry))
            run_to_end(sandbox.start(program, Limits()), 60, output.extend, output.extend)
    assert output == b"True\ntrue\n"
