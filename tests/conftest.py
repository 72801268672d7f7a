import gc
import signal

import pytest
from hypothesis import settings

from sandbox import Options, open_sandbox

# Every property test draws the same examples in every run, however loaded the machine is.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        uses_fixture = {"db", "transactional_db"}.intersection(item.fixturenames)
        if uses_fixture or item.get_closest_marker("django_db"):
            item.add_marker("database")


def pytest_collection_finish():
    gc.freeze()  # or every full collection would walk all the libraries again


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keep builds and log-ins out of the home folder of whoever runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("HEGEMON_SANDBOX", "local")
        yield


@pytest.fixture(scope="session")
def local_sandbox(private_folders):
    with open_sandbox("local", Options.from_environment()) as sandbox:
        yield sandbox
