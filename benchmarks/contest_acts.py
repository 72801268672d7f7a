"""What the people in `benchmarks.contest` do, and what is measured meanwhile."""

import io
import time
from collections.abc import Iterator
from datetime import timedelta

import psutil
import requests
from django.db.models import Sum
from django.utils import timezone

from arena.tournaments.plan import Format
from hegemon.accounts.models import User
from hegemon.bots.models import Version
from hegemon.contests import entering, finals, setup
from hegemon.contests.models import Contest
from hegemon.jobs.models import Status, current_capacity
from hegemon.ladders.models import Ladder
from hegemon.matches.models import Game
from hegemon.tournaments import announcing, controls
from hegemon.tournaments.models import Archive, Tournament
from hegemon.tournaments.progress import seconds_left
from hegemon.uploads import owner_actions, receiving
from tests import bots
from tests.site import Site
from tests.waiting import wait_until

Figures = Iterator[tuple[str, str]]

_PATIENCE_SECONDS = 6 * 3600
_FAIL_THE_CHECK = [
    "def main(:",
    "import no_such_module",
    bots.source(start="pass"),
    bots.source(decide="say(id=id, action='win')"),
    bots.source(decide="print('my turn', flush=True)"),
]
# The check seats a bot last, so these pass it.
_FAIL_IN_THE_FIRST_SEAT = [
    bots.source(start="seat = message['seat']; say(ready=True)", decide=decide)
    for decide in (
        "say(id=id, action=legal[0 * (1 // seat)])",
        "say(id=id, action=legal[0] if seat else 'win')",
    )
]
_GREEDY_AT_TIMES = """
area = message["view"]["players"][seat]["area"]
plays = [action for action in legal if action.startswith("play ")] or legal[:1]
best = max(plays, key=lambda action: area.get(action.removeprefix("play "), 0))
say(id=id, action=best if random.random() < {skill} else random.choice(plays))
"""


def hold_contest(site: Site, entries: int, kind: str, deals: int) -> Figures:
    organiser = User.objects.create_user("organiser", is_staff=True)
    contest = _open_contest(organiser)
    for number, source in enumerate(_sources(entries), 1):
        student = User.objects.create_user(f"student-{number}")
        entering.upload(student, contest, f"bot-{number}", io.BytesIO(source.encode()), "main.py")
    setup.bring_forward(organiser, contest, "deadline")
    contest.refresh_from_db()
    wait_until(lambda: _slowly(not entering.unsettled(contest)), _PATIENCE_SECONDS)

    field = finals.frozen_entries(contest)
    assert len(field.left_out) == len(_FAIL_THE_CHECK), field.left_out
    yield (
        "Entries that played, and that failed the check",
        f"{len(field.versions)} and {len(field.left_out)}",
    )

    terms = announcing.Announcement("Final", Format(kind), deals, is_final=True)
    final = announcing.announce(organiser, contest.ladder, field, terms)
    yield from _play(organiser, final)
    yield from _verify(site, final)


def _open_contest(organiser: User) -> Contest:
    now, ladder = timezone.now(), Ladder()
    terms = {name: getattr(ladder, name) for name in setup.LADDER_TERMS} | {
        "name": "Benchmark",
        "page": "",
        "is_private": False,
        "opens": now,
        "deadline": now + timedelta(days=1),
        "freezes": None,
        "team_size": 1,
        "languages": ["python"],
        "upload_mib": 1,
    }
    return setup.create(organiser, "benchmark", terms)


def _sources(entries: int) -> list[str]:
    sound = entries - len(_FAIL_THE_CHECK) - len(_FAIL_IN_THE_FIRST_SEAT)
    return [*_FAIL_THE_CHECK, *_FAIL_IN_THE_FIRST_SEAT, *(_bot(n / sound) for n in range(sound))]


def _bot(skill: float) -> str:
    source: str = bots.source(
        before="import random",
        start="seat = message['seat']; random.seed(message['bot_seed']); say(ready=True)",
        decide=_GREEDY_AT_TIMES.format(skill=skill),
    )
    return source


def _play(organiser: User, final: Tournament) -> Figures:
    announced, estimate = (
        final.expected,
        seconds_left(final, current_capacity().workers),
    )
    controls.start(organiser, final)

    _wait_for_matches(final, announced // 4)
    yield from _upload_meanwhile()
    _wait_for_matches(final, announced // 2)
    number = wait_until(lambda: _kill_a_busy_worker(final), _PATIENCE_SECONDS)
    packed = Archive.objects.filter(status=Status.FINISHED)
    archive = wait_until(lambda: _slowly(packed.exists()) and packed.get(), _PATIENCE_SECONDS)

    final.refresh_from_db()
    assert final.started is not None
    assert final.finished is not None
    games = Game.objects.filter(match__series=final.series).count()
    assert games == final.played * final.plan.players
    assert final.played == announced or final.plan.format == Format.KNOCKOUT
    assert final.matches.get(number=number).attempt == 2
    yield "Games announced, and stored", f"{announced * final.plan.players:,} and {games:,}"
    yield "Games forfeited", f"{final.places.aggregate(all=Sum('forfeits'))['all']:,}"
    yield "Matches begun twice, after `kill -9`", f"{final.matches.filter(attempt__gt=1).count()}"

    during = Game.objects.filter(finished__range=(final.started, final.finished)).count()
    took = (final.finished - final.started).total_seconds()
    yield "Ladder games played meanwhile", f"{during - games:,}"
    yield "Time estimated for idle workers, and taken", f"{estimate:.0f} s and {took:.0f} s"
    packing = (archive.finished - archive.created).total_seconds()
    yield "Archive", f"{archive.size / 2**20:.1f} MiB, ready {packing:.1f} s after the end"


def _wait_for_matches(final: Tournament, played: int) -> None:
    far_enough = Tournament.objects.filter(pk=final.pk, played__gte=played)
    wait_until(lambda: _slowly(far_enough.exists()), _PATIENCE_SECONDS)


def _upload_meanwhile() -> Figures:
    ladder, began = Ladder.objects.get(slug="2p"), time.monotonic()
    author, source = User.objects.create_user("passer-by"), io.BytesIO(_bot(1).encode())
    version = receiving.upload(author, "newcomer", source, "main.py", ladders=[ladder])
    passed = Version.objects.filter(pk=version.pk, status=Version.Verdict.PASSED)
    wait_until(passed.exists, _PATIENCE_SECONDS)
    checked = time.monotonic() - began
    wait_until(ladder.ratings.filter(entry__version=version, games__gt=0).exists, _PATIENCE_SECONDS)
    rated = time.monotonic() - began
    yield "An upload during the final", f"checked in {checked:.1f} s, rated in {rated:.1f} s"
    owner_actions.withdraw(version.bot)


def _kill_a_busy_worker(final: Tournament) -> int | None:
    """Returns the number of the match that it held. Stopped first, so that it surely holds one."""
    for child in psutil.Process().children(recursive=True):
        held = final.matches.running().filter(worker__contains=f":{child.pid}:")
        if held.exists():
            child.suspend()
            if match := held.first():
                child.kill()
                return match.number
            child.resume()
    return None


def _verify(site: Site, final: Tournament) -> Figures:
    path = site.folder / final.archive_name
    reply = requests.get(f"{site.url}{final.get_absolute_url()}archive.zip", timeout=600)
    path.write_bytes(reply.content)
    began = time.monotonic()
    output = site.run("verify", path, "--commitment", final.commitment).stdout
    assert f"OK, {final.played * final.plan.players:,} games" in output, output
    yield "`hegemon verify`", f"OK, in {time.monotonic() - began:.1f} s"


def _slowly(outcome: bool) -> bool:
    """Asking twenty times a second would take the processor from what is measured."""
    if not outcome:
        time.sleep(0.5)
    return outcome
