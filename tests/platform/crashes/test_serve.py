"""`hegemon serve` by itself, on SQLite and Docker, with the default lease."""

import signal

import pytest

from tests.sandbox.back_ends import require_docker
from tests.site import family_of, signal_all, wait_until_gone
from tests.waiting import wait_until

from .busy import BusySite

pytestmark = [pytest.mark.services, pytest.mark.timeout(900)]


def test_the_whole_site_may_be_killed(tmp_path):
    require_docker()
    with BusySite(tmp_path, SANDBOX="docker", WORKERS=2) as site:
        site.populate()
        serve = site.serve()
        site.get_busy()

        with site.frozen(serve) as (match, family):
            signal_all(family, signal.SIGKILL)
        wait_until_gone(family)
        serve = site.serve()
        site.resumes()
        site.wait_until_played_again(match)

        # Killed alone, it leaves children, which must stop by themselves and free the port.
        family = family_of(serve)
        serve.kill()
        wait_until_gone(family)
        site.serve()
        site.upload()
        site.resumes()

        site.wind_down_and_audit()
        wait_until(lambda: not site.containers())
