import socket
import sys
import tarfile
from dataclasses import replace

import pytest

from sandbox import wheels
from sandbox.interface import Limits, SandboxError, Source, run_to_end
from tests.sandbox.back_ends import DOCKER, TUNNEL, only, open_back_end

REPORT = """
import importlib, os
for name in ("owl", "feather", "fox"):
    try:
        module = importlib.import_module(name)
    except ImportError:
        continue
    assert os.path.exists(module.__spec__.cached)
    try:
        open(module.__file__, "a")
    except OSError:
        print(name, module.version)
"""


@pytest.fixture
def sandbox(back_end, options, tmp_path):
    with open_back_end(back_end, replace(options, cache=tmp_path / "cache")) as sandbox:
        yield sandbox


@pytest.fixture
def build(sandbox, tmp_path_factory):
    def build(*packages, code=REPORT):
        folder = tmp_path_factory.mktemp("source")
        (folder / "main.py").write_text(code)
        return sandbox.build(Source(folder, "python", "main.py", packages))

    return build


def output(sandbox, program):
    said = bytearray()
    run_to_end(sandbox.start(program, Limits()), 120, said.extend, said.extend)
    return said.decode()


@only("best local", TUNNEL)
def test_a_program_sees_what_it_named_and_shares_one_read_only_copy(sandbox, build, package_index):
    package_index.publish("owl", "1.0", needs=["feather"])
    package_index.publish("feather", "2.0")
    first, second = build("owl"), build("feather")
    assert first.packages == ("feather==2.0", "owl==1.0")
    assert output(sandbox, first) == "owl 1.0\nfeather 2.0\n"
    assert output(sandbox, second) == "feather 2.0\n"
    one, other = (next(each.folder.rglob("feather/__init__.py")) for each in (first, second))
    assert one.samefile(other)


@only("best local")
def test_source_packages_are_never_built_and_a_version_without_a_wheel_gives_way(
    build, package_index, tmp_path
):
    (tmp_path / "setup.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with tarfile.open(package_index.folder / "owl-0.5.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "setup.py", "owl-0.5/setup.py")
    package_index.publish("owl", "1.0")
    assert build("owl==0.5").packages == ("owl==1.0",)
    assert not (tmp_path / "ran").exists()


@only("best local")
def test_an_index_that_is_down_is_not_the_programs_fault(build, package_index):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        package_index.move_to(f"http://127.0.0.1:{unanswered.getsockname()[1]}/simple")
        with pytest.raises(SandboxError, match="not the bot's fault"):
            build("owl==1.0")
        assert [pin.partition("==")[0] for pin in build("numpy>=1").packages] == ["numpy"]


@only(DOCKER)
def test_wheels_are_chosen_for_the_sandboxs_python(sandbox, build, package_index):
    package_index.publish("owl", "1.0", ['feather; python_version == "3.13"'], "cp313-none-any")
    package_index.publish("owl", "2.0", tag="cp311-none-any")
    package_index.publish("feather", "2.0")
    program = build("owl", "fox; sys_platform == 'win32'")
    assert output(sandbox, program) == "owl 1.0\nfeather 2.0\n"


def test_markers_are_read_for_the_sandboxs_python(package_index):
    here = f"python_version == '{sys.version_info.major}.{sys.version_info.minor}'"
    needs = [f"unpublished; {here}", f"feather<2; {here}", "feather; python_version == '3.99'"]
    package_index.publish("owl", "1.0", [*needs, "fox; sys_platform != 'elsewhere'"])
    for name, version in [("feather", "1.0"), ("feather", "2.0"), ("fox", "1.0")]:
        package_index.publish(name, version)
    markers = {"python_version": "3.99", "sys_platform": "elsewhere"}
    python = wheels.Interpreter("3.99.0", ["any"], markers, {})
    assert wheels.resolve(python, ["owl"], []) == ["feather==2.0", "owl==1.0"]


REAL_WORK = """
import numba, numpy, onnxruntime.datasets, pyspiel, scipy.optimize, sklearn.neighbors

double = numba.njit(cache=True)(lambda x: 2 * x)
nearest = sklearn.neighbors.KNeighborsClassifier(1, n_jobs=-1).fit([[0], [9]], [4, 5])
sigmoid = onnxruntime.InferenceSession(onnxruntime.datasets.get_example("sigmoid.onnx"))
print(
    double(21),
    nearest.predict([[8]])[0],
    sigmoid.run(None, {"x": numpy.zeros((3, 4, 5), "float32")})[0].max(),
    round(scipy.optimize.brentq(lambda x: x - 3, 0, 9)),
    pyspiel.load_game("tic_tac_toe").num_distinct_actions(),
)
"""


@only(DOCKER)
@pytest.mark.timeout(900)
def test_the_real_packages_work_together_within_the_default_limits(sandbox, build):
    real = ("scipy", "scikit-learn==1.10.0", "onnxruntime==1.32.0", "numba==0.68.1", "open_spiel")
    assert output(sandbox, build(*real, code=REAL_WORK)).endswith("42 5 0.5 3 9\n")
