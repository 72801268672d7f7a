import dataclasses
import io
import os
import pickle
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from sandbox import builds
from sandbox.interface import BuildFailed, Limits, Source, run_to_end
from sandbox.local.backend import LocalSandbox
from tests.sandbox.back_ends import DOCKER, only
from tests.sandbox.puppet import PUPPET

on_both = only("best local", DOCKER)


@on_both
def test_a_python_program_finds_its_modules_and_data(run):
    files = {
        "main.py": "import helper, os, tools.more\n"
        "print(__name__, helper.WORD, open('data/語.txt').read(), os.listdir('__pycache__') != [],"
        " os.path.exists(os.path.dirname(__file__) + '/helper.py'))",
        "helper.py": "\ufeffWORD = 'hello'\r\n",
        "tools/more.py": "",
        "unused.py": "this is not Python",
        "data/語.txt": "世界",
    }
    assert run("python", files) == "__main__ hello 世界 True True\n"


@on_both
@pytest.mark.parametrize("name", ["random.py", "json.py", "-私の {bot} $(id).py"])
def test_a_lone_python_file_may_have_any_name(run, name):
    code = "import json, tempfile\nfrom random import choice\nprint(json.dumps(choice([1])))"
    assert run("python", {name: code}) == "1\n"


@on_both
def test_a_traceback_names_the_authors_file_and_line(run):
    assert '"my bot.py", line 2, in <module>\n    1 / 0' in run("python", {"my bot.py": "\n1 / 0"})


@on_both
def test_python_has_numpy_and_nothing_else_of_the_hosts(run):
    code = (
        "from importlib.util import find_spec\n"
        "print([name for name in ('numpy', 'django', 'pip', 'sandbox') if find_spec(name)])"
    )
    assert run("python", {"main.py": code}) == "['numpy']\n"


@on_both
def test_a_syntax_error_in_the_entry_fails_the_build(build, options):
    with pytest.raises(BuildFailed, match="does not compile") as failure:
        build("python", {"main.py": "x = 1\nif x\n"})
    assert '"main.py", line 2' in failure.value.output
    assert not list(options.cache.glob("builds/unfinished-*"))


@on_both
def test_equal_sources_share_a_build_that_outlives_them(sandbox, build):
    first = build("python", {"main.py": "print(1)"})
    assert build("python", {"main.py": "print(1)"}) == first == pickle.loads(pickle.dumps(first))
    assert build("python", {"main.py": "print(2)"}).digest != first.digest
    assert build("python", {"main.py": "print(1)", "data": ""}).digest != first.digest


def test_concurrent_builds_of_one_source_compile_once(options, tmp_path, monkeypatch):
    compiled, compile_source = [], builds._compile
    monkeypatch.setattr(builds, "_compile", lambda *given: compiled.append(compile_source(*given)))

    def build(_):
        with LocalSandbox(dataclasses.replace(options, cache=tmp_path)) as sandbox:
            return sandbox.build(PUPPET)

    with ThreadPoolExecutor(3) as threads:
        assert len(set(threads.map(build, range(3)))) == len(compiled) == 1


def test_a_build_has_a_time_limit_and_a_failure_is_not_kept(options, tmp_path):
    hasty = dataclasses.replace(options, cache=tmp_path, build_seconds=0)
    with LocalSandbox(hasty) as sandbox, pytest.raises(BuildFailed, match="more than 0 seconds"):
        sandbox.build(PUPPET)
    assert not list((tmp_path / "builds").iterdir())


def test_builds_unused_for_a_month_make_way(options, tmp_path):
    for name in ("old", "recent"):
        (tmp_path / "builds" / name).mkdir(parents=True)
    os.utime(tmp_path / "builds/old", (0, 0))
    with LocalSandbox(dataclasses.replace(options, cache=tmp_path)) as sandbox:
        program = sandbox.build(PUPPET)
    assert {path.name for path in (tmp_path / "builds").iterdir()} == {"recent", program.digest}


def test_a_strict_umask_and_links_in_the_source_do_no_harm(options, tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "source/main.py").write_text("import os; print(os.path.exists('link'))")
    (tmp_path / "secret").write_text("secret")
    (tmp_path / "source/link").symlink_to(tmp_path / "secret")
    output, umask = bytearray(), os.umask(0o077)
    try:
        with LocalSandbox(dataclasses.replace(options, cache=tmp_path / "cache")) as sandbox:
            program = sandbox.build(Source(tmp_path / "source", "python", "main.py"))
            run_to_end(sandbox.start(program, Limits()), 60, output.extend, output.extend)
    finally:
        os.umask(umask)
    assert output == b"False\n"


def archive_of(name, kind=tarfile.REGTYPE):
    member, archive = tarfile.TarInfo(name), io.BytesIO()
    member.type, member.linkname = kind, "../outside"
    with tarfile.open(fileobj=archive, mode="w") as members:
        members.addfile(member)
    return io.BytesIO(archive.getvalue())


@pytest.mark.parametrize("name", ["../outside", "{folder}/outside", "a/" * 100, "a" * 300])
def test_a_builds_output_cannot_leave_its_folder(tmp_path, name):
    with pytest.raises(ValueError, match=r"outside the program|too long"):
        builds.unpack_output(archive_of(name.format(folder=tmp_path)), tmp_path / "program")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE])
def test_a_builds_output_holds_only_plain_files(tmp_path, kind):
    builds.unpack_output(archive_of("odd", kind), tmp_path)
    assert not list(tmp_path.iterdir())
