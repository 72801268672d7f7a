"""A site whose ladders are kept busy, and the ways to catch it in the middle of something."""

import signal
from contextlib import contextmanager

import psutil

from tests import bots
from tests.site import Person, Site, family_of, signal_all
from tests.waiting import wait_until

SECONDS_TO_RESUME = 60
PATIENCE = 300
"""In seconds, for what depends on the machine's speed. It only ends a hang."""
# It writes a log, and takes long enough that a worker is mostly in the middle of a game.
PLODDER = bots.source(decide=f"print(id, file=sys.stderr); time.sleep(0.002); {bots.ANSWER}")

_OPEN = "status IN ('waiting', 'running')"


class BusySite(Site):
    def __init__(self, folder, **settings):
        super().__init__(folder, **{"TRICKLE_SECONDS": 1, "UPLOADS_PER_HOUR": 1000} | settings)
        self.authors, self.accepted = [], 0

    def populate(self):
        self.authors = [self.add_user("ada"), self.add_user("ben")]
        self.call("hegemon.operations.installation.add_ladders_and_house_bots")
        # No clock runs out on a slow machine, and the costly house bots and tables sit it out.
        self.query("UPDATE ladders_ladder SET move_ms = 60000, is_open = (players < 4)")
        self._rest(
            "version_id IN (SELECT current_id FROM bots_bot "
            "WHERE name NOT IN ('house:random', 'house:greedy'))"
        )

    def move_to(self, folder, **settings):
        """A new site, restored from a backup that was made while games went on."""
        backup = self.folder / "backup.tar.gz"
        self.call("tests.platform.crashes.racing.back_up_between_games", str(backup))
        moved = BusySite(folder, **settings)
        assert "Warning" not in moved.run("restore", backup).stderr
        moved.authors = [Person(moved, author.token) for author in self.authors]
        moved.accepted = self.accepted
        return moved

    def upload(self, name="plodder", author=None):
        """A new version is what makes a ladder busy."""
        author = author or self.authors[self.accepted % 2]
        bot = author.upload(name, PLODDER)
        self.accepted += 1
        return bot

    def get_busy(self):
        """The long wait is for the first start, which may have to build an image."""
        for _ in self.authors:
            self.upload()
        self.resumes(seconds=600)

    def count(self, rows):
        return self.query(f"SELECT count(*) FROM {rows}")[0]

    def resumes(self, seconds=SECONDS_TO_RESUME):
        """Another match is played and rated in time. Then all that was under way ends."""
        caught = self.query("SELECT id FROM matches_match WHERE status = 'running'")
        played_and_rated = (
            "matches_match m JOIN ladders_ladder l ON l.id = m.ladder_id "
            "JOIN matches_game g ON g.match_id = m.id WHERE m.revision <= l.rated_revision "
            f"AND g.id > {self.query('SELECT coalesce(max(id), 0) FROM matches_game')[0]}"
        )
        wait_until(lambda: self.count(played_and_rated), seconds)

        unfinished = f"matches_match WHERE {_OPEN} AND id IN ({', '.join(map(str, [0, *caught]))})"
        unchecked = "bots_version WHERE status = 'checking'"
        wait_until(lambda: not (self.count(unfinished) or self.count(unchecked)), PATIENCE)

    def match(self, number, column):
        return self.query(f"SELECT {column} FROM matches_match WHERE id = {number}")[0]

    def wait_until_played_again(self, match):
        wait_until(lambda: self.match(match, "strikes"), SECONDS_TO_RESUME)
        wait_until(lambda: self.match(match, "status") == "finished", PATIENCE)

    def match_of(self, processes):
        """The match that one of them is playing, unless it is already storing the result."""
        theirs = " OR ".join(f"worker LIKE '%:{process.pid}:%'" for process in processes)
        unlocked = "FOR UPDATE SKIP LOCKED" if "HEGEMON_DATABASE_URL" in self.environment else ""
        found = self.query(
            f"SELECT id FROM matches_match WHERE status = 'running' AND ({theirs}) {unlocked}"
        )
        return found[0] if found else None

    @contextmanager
    def frozen(self, process, when=None):
        """Hold it and its children still, at a moment when `when(them)`: by default, mid-match."""
        family = []

        def catch():
            family[:] = family_of(process)
            signal_all(family, signal.SIGSTOP)
            wait_until(lambda: not any(map(_runs, family)))
            if not (found := (when or self.match_of)(family)):
                signal_all(family, signal.SIGCONT)
            return found

        try:
            yield wait_until(catch, PATIENCE), family
        finally:
            signal_all(family, signal.SIGCONT)

    def wind_down_and_audit(self):
        """Stop pairing, let the queue run dry, stop the site, and look at all that it did."""

        def is_at_rest():
            self._rest("true")
            return not (
                self.count(f"matches_match WHERE {_OPEN} OR uncounted")
                or self.count(f"bots_check WHERE {_OPEN}")
                or self.count("ladders_ladder WHERE rated_revision < revision")
            )

        wait_until(is_at_rest, PATIENCE)
        self.stop()
        self.call("tests.platform.crashes.audit.audit", self.accepted)

    def _rest(self, entries):
        # One at a time, or this could deadlock with the scheduler.
        for entry in self.query(
            f"SELECT id FROM ladders_entry WHERE rest_reason = '' AND {entries}"
        ):
            self.query(f"UPDATE ladders_entry SET rest_reason = 'By the test.' WHERE id = {entry}")


def _runs(process):
    try:
        return process.status() not in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False
