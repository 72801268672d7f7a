import dataclasses
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

import sandbox as package
from sandbox.interface import Limits, SandboxError, Source, run_to_end
from sandbox.launcher import landlock, usage
from sandbox.local import confinement, toolchains
from sandbox.local.backend import LocalSandbox
from sandbox.runtimes import RUNTIMES
from tests.sandbox.back_ends import only, open_back_end
from tests.sandbox.owners import OWNER, owner
from tests.sandbox.puppet import PUPPET, Puppet
from tests.waiting import wait_until


def is_gone(process):
    try:
        # It counts as a zombie while its other threads still live, and keep its sockets open.
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    except psutil.NoSuchProcess:
        return True


@only("bubblewrap", "landlock", "none")
def test_no_process_or_scratch_file_outlives_a_killed_owner(sandbox, back_end, options):
    code = "os.fork() or time.sleep(100); tmp = os.environ['TMPDIR']; os.mkdir(tmp + '/a', 0)\ntmp"
    with owner(back_end, options.cache, code) as (process, scratch):
        family = psutil.Process(process.pid).children(recursive=True)
        wait_until(lambda: sum(one.status() == psutil.STATUS_STOPPED for one in family) == 2)
        process.kill()
    wait_until(lambda: all(map(is_gone, family)))
    assert back_end == "bubblewrap" or not Path(scratch).exists()


@only("bubblewrap", "landlock")
def test_a_hidden_folder_inside_a_visible_one_stays_hidden(
    back_end, options, tmp_path, monkeypatch
):
    software = tmp_path / "software"
    (software / "site/data").mkdir(parents=True)
    (software / "site/manual").write_text("open")
    (software / "site/data/deck").write_text("secret")
    (software / "shortcut").symlink_to("site/data")
    monkeypatch.setattr(toolchains, "PYTHON_FOLDERS", (*toolchains.PYTHON_FOLDERS, software))
    hiding = dataclasses.replace(options, hidden=(software / "site/data", tmp_path / "not yet"))
    with open_back_end(back_end, hiding) as sandbox:
        puppet = Puppet(sandbox.start(sandbox.build(PUPPET), Limits()))
        assert puppet(f"open('{software}/site/manual').read()") == "open"
        assert puppet.is_refused(f"open('{software}/site/data/deck').read()")
        assert puppet.is_refused(f"open('{software}/shortcut/deck').read()")


@only("bubblewrap", "landlock")
def test_an_ordinary_user_gets_the_same_confinement(sandbox, back_end):
    python = shutil.which("python3", path="/usr/bin")
    if os.getuid() != 0:
        pytest.skip("all of these tests already run as an ordinary user")
    if not python or subprocess.call([python, "-c", "import tomllib"]):
        pytest.skip("there is no system Python 3.11 that another user can run")
    user = {"user": 54321, "group": 54321, "extra_groups": []}
    if back_end == "bubblewrap" and subprocess.call(["bwrap", "--bind", "/", "/", "true"], **user):
        pytest.skip("this host gives ordinary users no namespaces")
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        home = Path(name)
        shutil.copytree(Path(package.__file__).parent, home / "sandbox")
        shutil.copytree(OWNER.parent, home, dirs_exist_ok=True)
        (home / "deck").write_text("secret")
        for path in (home, *home.rglob("*")):
            os.chown(path, 54321, 54321)
        code = (
            f"seen = os.system('cat {home}/deck') == 0\n"
            "os.system('chmod 777 main.py; echo >> main.py')\n"
            "[os.getuid(), seen, os.path.getsize('main.py')]"
        )
        how = {"python": python, "script": home / OWNER.name, "env": {"PATH": os.defpath}, **user}
        with owner(back_end, home / "cache", code, cwd=home, **how) as (process, answer):
            assert answer == [54321, False, (PUPPET.folder / "main.py").stat().st_size]
    assert process.returncode == 0


def test_without_bubblewrap_or_landlock_programs_still_run_and_it_says_so(options, monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    monkeypatch.setattr(landlock, "version", lambda: 0)
    with LocalSandbox(options) as sandbox:
        assert not sandbox.confined
        assert "no confinement (bubblewrap is not installed; the kernel" in sandbox.explanation
        assert Puppet(sandbox.start(sandbox.build(PUPPET), Limits()))("6 * 7") == 42


def test_a_bubblewrap_that_fails_is_passed_over(options, monkeypatch, tmp_path):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'no user namespaces' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with LocalSandbox(options) as sandbox:
        assert sandbox.walls != "bubblewrap"
        assert "no user namespaces" in sandbox.obstacles["bubblewrap"]


def test_a_missing_toolchain_is_named_with_its_cure(local_sandbox, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SandboxError, match=r"Go needs `go`.*\n.*apt install golang-go"):
        toolchains.find(RUNTIMES["go"], local_sandbox.options)


def test_the_operators_python_packages_are_seen_with_their_dependencies(options, tmp_path):
    extended = dataclasses.replace(options, pip_packages=("markdown-it-py>=3", "not-installed"))
    with LocalSandbox(extended) as sandbox:
        puppet = Puppet(sandbox.start(sandbox.build(PUPPET), Limits()))
        assert puppet("import mdurl, markdown_it\nTrue") is True
        assert "ModuleNotFoundError" in puppet("import click\nTrue")


def test_a_toolchain_in_the_home_folder_does_not_open_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    paths = confinement.visible([tmp_path, tmp_path / ".local", tmp_path / "bin/node"])
    assert [path for path in paths if path.is_relative_to(tmp_path)] == [tmp_path / "bin/node"]


def test_the_pool_keeps_only_the_most_recently_used(options):
    with LocalSandbox(dataclasses.replace(options, pool_size=2), ["none"]) as sandbox:
        program, before = sandbox.build(PUPPET), set(psutil.Process().children())

        def cell_for(memory_mib):
            process = sandbox.start(program, Limits(memory_mib=memory_mib))
            process.finish()
            return process.cell

        first, second = cell_for(101), cell_for(102)
        assert cell_for(101) is first
        cell_for(103)
        assert cell_for(101) is first
        assert cell_for(102) is not second
        assert len(set(psutil.Process().children()) - before) == 2
        sandbox.start(program, Limits())
    assert set(psutil.Process().children()) <= before


def test_a_launcher_that_died_idle_is_replaced_but_one_lost_in_a_run_is_an_error(options):
    def kill_launchers():
        for child in set(psutil.Process().children()) - before:
            child.kill()
            wait_until(lambda child=child: is_gone(child))

    with LocalSandbox(options, ["none"]) as sandbox:
        program, before = sandbox.build(PUPPET), set(psutil.Process().children())
        sandbox.start(program, Limits()).finish()
        kill_launchers()
        puppet = Puppet(sandbox.start(program, Limits()))
        assert puppet("6 * 7") == 42
        kill_launchers()
        for _ in range(2):
            with pytest.raises(SandboxError):
                puppet.await_end()


def test_without_proc_memory_is_read_from_ps():
    if not Path("/bin/ps").exists():
        pytest.skip("ps is not installed")
    hoard = [sys.executable, "-c", "hoard = b'x' * (64 << 20); print(flush=True); input()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(hoard, start_new_session=True, **pipes) as process:
        process.stdout.readline()
        tight, roomy = usage.Meter(process.pid), usage.Meter(process.pid)
        wait_until(lambda: tight.out_of_memory(32 << 20))
        assert not roomy.out_of_memory(128 << 20)
        process.communicate(b"\n")


@pytest.mark.services
def test_cargo_runs_a_build_script_though_landlock_forbids_chmod(options, tmp_path):
    files = {
        "Cargo.toml": '[package]\nname = "bot"\nversion = "0.1.0"\n'
        '[[bin]]\nname = "bot"\npath = "main.rs"',
        ".cargo/config.toml": 'build.rustflags = ["-Clink-arg=-fuse-ld=bfd"]',
        "build.rs": 'fn main() { println!("cargo:rustc-env=WORD=ok") }',
        "main.rs": 'fn main() { print!(env!("WORD")) }',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    output = bytearray()
    with open_back_end("landlock", options) as sandbox:
        program = sandbox.build(Source(tmp_path, "rust", "Cargo.toml"))
        run_to_end(sandbox.start(program, Limits()), 60, output.extend, output.extend)
    assert output == b"ok"


def test_the_advice_on_ubuntu_is_an_apparmor_profile(monkeypatch, tmp_path):
    monkeypatch.setattr(confinement, "_APPARMOR_RESTRICTION", tmp_path / "setting")
    assert "AppArmor" not in confinement.how_to_get_bubblewrap()
    (tmp_path / "setting").write_text("1\n")
    assert "flags=(unconfined) { userns, }" in confinement.how_to_get_bubblewrap()
