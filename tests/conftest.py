import gc
import re
import signal

import pytest
from hypothesis import settings

from arena.games import process, program
from sandbox.choice import open_sandbox
from sandbox.options import Options
from tests.package_index import PackageIndex
from tests.provider import KEY, StandIn

# Every property test draws the same examples in every run, however loaded the machine is.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# They need no service, but each plays whole games, contests or sites.
SLOW = re.compile(
    r"""tests/(
        arena/(house/|play/test_(any_game|default_actions|errors_in_copies|referee|zoo)|test_any_input|tournaments/test_formats)
      | arena/(kit/test_local_games|test_sandboxed_games) | engine/civ/test_native
      | platform/cli/test_(referee|check|compare|dataset|game|play|rerun|similar|tournament)
      | platform/contests/test_(conclusion|exports|milestones|people|places|rulings|secrecy)
      | platform/contests/test_(openings|arrivals|copies|loading|shapes|totals)
      | platform/accounts/test_(providers|universities)
      | platform/games/test_(game_errors|manual_examples|pages|referee_programs|shapes|sandboxed_)
      | platform/(matches/test_playing|operations/test_(backups|damaged_files)|pages/test_counts)
      | platform/(routes/|test_end_to_end|tournaments/|workers/test_sharing)
      | platform/(bots/test_activity|ladders/test_leaderboard|uploads/test_(checks|packages))
      | platform/(api/test_api|pages/test_(first_bot|sending_twice))
      | platform/(reviews/|tables/test_site|remote/test_connect.py)
      | engine/openspiel/test_(secrecy|search) | arena/play/test_(.*engines|standalone_referees)
      | platform/(cli|games)/test_openspiel | platform/cli/test_own_game
      | platform/games/test_(adding|publishing|standalone_referees)
      | platform/(matches/test_secret_deals|uploads/test_going_back|workers/test_waiting)
      | platform/matches/test_long_lists | test_extending | platform/cli/test_shapes
      | arena/bundles/test_any_input | platform/cli/test_workbench
      | arena/models/test_(bots|commands|provider) | platform/spending/
      | sandbox/test_(builds|confinement|fair_time|forking|local|packages|process_ids|runs)
    )""",
    re.VERBOSE,
)
# Their tests with services watch clocks and containers, which another test would disturb.
ALONE = re.compile(
    r"""tests/(
        sandbox/(?!test_(builds|choice|languages|packages)) | arena/play/
      | platform/(crashes/|test_serving)
    )""",
    re.VERBOSE,
)


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        uses_fixture = {"db", "transactional_db"}.intersection(item.fixturenames)
        if uses_fixture or item.get_closest_marker("django_db"):
            item.add_marker("database")
        if SLOW.match(item.nodeid):
            item.add_marker("slow")
        if ALONE.match(item.nodeid):
            item.add_marker("alone")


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


@pytest.fixture(autouse=True)
def games_run_here():
    """Whatever kind of a site's process an earlier test has imitated."""
    process.elsewhere = program._choice = None


@pytest.fixture
def package_index(tmp_path, monkeypatch):
    return PackageIndex(tmp_path / "index", monkeypatch)


@pytest.fixture(scope="session")
def local_sandbox(private_folders):
    with open_sandbox("local", Options.from_environment()) as sandbox:
        yield sandbox


@pytest.fixture
def provider(monkeypatch):
    """The endpoint of every model. No test need wait out a back-off."""
    with StandIn() as server:
        monkeypatch.setenv("HEGEMON_MODEL_URL", server.url)
        monkeypatch.setenv("HEGEMON_MODEL_KEY", KEY)
        monkeypatch.setattr("arena.models.calls._BACK_OFF_SECONDS", (0.01,) * 6)
        yield server
