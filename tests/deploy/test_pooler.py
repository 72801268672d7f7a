"""A site whose database is behind PgBouncer, as many hosts offer it."""

import psycopg
import pytest

from tests.platform.test_end_to_end import upload_and_follow
from tests.servers import Pooler, Postgres
from tests.site import Site

pytestmark = pytest.mark.services


def test_the_site_installs_plays_and_is_backed_up(tmp_path):
    with (
        Postgres() as postgres,
        Pooler(postgres) as pooler,
        Site(tmp_path, DATABASE_URL=pooler.url) as site,
    ):
        site.serve()
        upload_and_follow(site)
        site.run("backup", "site.tar.gz")
        with psycopg.connect(postgres.url()) as database:
            locks = database.execute("SELECT * FROM pg_locks WHERE locktype = 'advisory'")
            assert locks.fetchall() == []
        assert "Traceback" not in site.output
