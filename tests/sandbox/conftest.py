import pytest

from sandbox.interface import Limits, Source, run_to_end
from sandbox.options import Options
from tests.sandbox.back_ends import CONFINED, open_back_end
from tests.sandbox.puppet import PUPPET, Puppet


@pytest.fixture(scope="session")
def options(tmp_path_factory):
    return Options.from_environment(cache=tmp_path_factory.mktemp("sandbox-cache"))


@pytest.fixture(scope="module", params=CONFINED)
def back_end(request):
    return request.param


@pytest.fixture(scope="module")
def sandbox(back_end, options):
    with open_back_end(back_end, options) as sandbox:
        yield sandbox


@pytest.fixture
def build(sandbox, tmp_path_factory):
    """Builds files, given by name. The first is the entry."""

    def build(runtime, files):
        folder = tmp_path_factory.mktemp("source")
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode())
        return sandbox.build(Source(folder, runtime, next(iter(files))))

    return build


@pytest.fixture
def run(sandbox, build):
    """Builds and runs files, and returns all that the program wrote."""

    def run(runtime, files):
        output = bytearray()
        run_to_end(sandbox.start(build(runtime, files), Limits()), 60, output.extend, output.extend)
        return output.decode()

    return run


@pytest.fixture
def start_puppet(sandbox):
    started = []

    def start(**limits):
        started.append(Puppet(sandbox.start(sandbox.build(PUPPET), Limits(**limits))))
        return started[-1]

    yield start
    for puppet in started:
        puppet.dismiss()


@pytest.fixture
def puppet(start_puppet):
    return start_puppet()
