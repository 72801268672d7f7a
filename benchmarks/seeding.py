"""Fills a site for a benchmark. These run inside it, through `Site.call`."""

import json
from collections.abc import Iterable, Sequence
from datetime import timedelta
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import Any

from django.db import connection, models, transaction
from django.utils import timezone

from arena import house
from arena.bundles.unpacking import unpack
from arena.ratings.totals import LadderTotals
from arena.replays.files import read_replay
from arena.results import GameResult, MatchResult
from hegemon.accounts.models import User
from hegemon.bots import sources
from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Entry, Ladder, PairTotal
from hegemon.matches import files
from hegemon.matches.indexing import index_games
from hegemon.matches.models import Game, Match, Seat
from hegemon.operations.installation import install
from hegemon.rankings.publishing import refit
from hegemon.rankings.totals import count_new_matches
from tests.platform import making

LADDER = "bench"
_DEALS_A_TABLE = 4
_MATCHES_A_REVISION = 10
_MATCHES_AT_ONCE = 10_000


def enter_bots(bots: int) -> None:
    """A ladder of random players alone. Each has an owner, and source that differs by a comment."""
    install()
    code = (house.house_bots("civ")["random"].source / "main.py").read_text()
    with transaction.atomic():
        ladder = Ladder.objects.create(slug=LADDER, name="Benchmark")
        for number in range(bots):
            owner = User.objects.create_user(f"owner-{number}").own_team()
            bot = Bot.objects.create(owner=owner, name=f"bot-{number}")
            with sources.scratch_folder() as folder:
                folder.with_name("main.py").write_text(f"{code}# {number}\n")
                version = sources.store(unpack(folder.with_name("main.py"), folder))
            version.status, version.passed_sizes = Version.Verdict.PASSED, [2]
            sources.add_version(bot, version)
            bot.current = version
            bot.save()
            bot.ladders.add(ladder)
            Entry.objects.create(ladder=ladder, version=version)
        ladder.revise()


def store_replay(path: str) -> None:
    """As the first game of its ladder for two, between house bots."""
    install()
    replay = read_replay(Path(path))
    ladder = Ladder.objects.get(game=replay.game, players=2, retired=False)
    version = ladder.entries.earliest("id").version
    match = making.finished_match(ladder, [version, version])
    match.games.update(replay=files.save("replays", match, files.pack_replay(replay)))
    making.publish(ladder)


def promote(name: str) -> None:
    User.objects.filter(username=name).update(is_staff=True)


def invent_history(games: int) -> None:
    """Copies of one stored match, between bots that are mostly close in strength."""
    ladder = Ladder.objects.get(slug=LADDER)
    versions = list(Version.objects.filter(entries__ladder=ladder).order_by("id"))
    model = making.finished_match(ladder, versions[:2])
    count_new_matches(ladder)
    model.refresh_from_db()
    totals, bots = LadderTotals(), {version.pk: version.bot_id for version in versions}
    invented = islice(_results(list(bots), first_id=model.pk + 1), games // 2 - 1)
    while results := list(islice(invented, _MATCHES_AT_ONCE)):
        store(results, model, bots)
        for result in results:
            totals.add(result)
    ladder.row().update(revision=games // _MATCHES_A_REVISION)
    _store_totals(ladder, totals)
    refit(ladder)
    index_all_games()
    if connection.vendor == "postgresql":
        _tidy_postgresql()


def index_all_games() -> None:
    Game.objects.update(finished=timezone.now() - timedelta(hours=1))
    while index_games(_MATCHES_AT_ONCE) or index_games():
        pass


def _results(versions: Sequence[int], first_id: int) -> Iterable[MatchResult]:
    chance, ids = Random(0), count(first_id)
    while True:
        first = chance.randrange(len(versions))
        reach = len(versions) if chance.random() < 0.2 else len(versions) // 10
        second = chance.randrange(max(first - reach, 0), min(first + reach, len(versions)))
        odds = 10 ** (2 * (first - second) / len(versions))  # 800 Elo from end to end
        for _ in range(_DEALS_A_TABLE if first != second else 0):
            ranks = chance.choices([(1, 2), (2, 1)], [odds, 1], k=2)
            games = [GameResult(each, (False, False)) for each in ranks]
            yield MatchResult((versions[first], versions[second]), games, next(ids))


@transaction.atomic
def store(results: Iterable[MatchResult], model: Match, bots: dict[int, int]) -> None:
    """As copies of the model. Those of a series are numbered on from it, as their ids are."""
    matches, games, seats = [], [], []
    for result in results:
        counted = {"revision": result.id // _MATCHES_A_REVISION}
        counted |= {"number": model.number + result.id - model.pk} if model.number else {}
        matches.append({"id": result.id, "slots": json.dumps(result.entries), **counted})
        for rotation, (ranks, *_) in enumerate(result.games):
            game = 2 * result.id + rotation
            games.append({"id": game, "match_id": result.id, "rotation": rotation})
            for number in range(2):
                slot = (number + rotation) % 2
                version, rank = result.entries[slot], ranks[slot]
                place = {"id": 2 * game + number, "game_id": game, "number": number}
                who = {"version_id": version, "bot_id": bots[version]}
                seats.append(place | who | {"rank": rank, "score": 2 - rank})
    _copy(model, matches)
    _copy(Game.objects.earliest("id"), games)
    _copy(Seat.objects.earliest("id"), seats)


def _copy(model: models.Model, changes: Sequence[dict[str, Any]]) -> None:
    """Insert copies of a row. The ORM would take ten times as long."""
    row = {
        field.attname: field.get_db_prep_save(getattr(model, field.attname), connection)
        for field in model._meta.concrete_fields
    }
    into = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, row))})"
    rows = [tuple((row | change).values()) for change in changes]
    with connection.cursor() as cursor:
        if connection.vendor != "postgresql":
            cursor.executemany(f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(row))})", rows)
            return
        with cursor.copy(f"COPY {into} FROM STDIN") as stream:
            for values in rows:
                stream.write_row(values)


@transaction.atomic
def _store_totals(ladder: Ladder, totals: LadderTotals) -> None:
    ladder.pair_totals.all().delete()
    pairs = (PairTotal(ladder=ladder, **row._asdict()) for row in totals.pair_rows())
    PairTotal.objects.bulk_create(pairs, batch_size=1000)
    tallies = ladder.entries.earliest("id").tallies
    for row in totals.version_rows():
        sums = row._asdict()
        ladder.entries.filter(version=sums.pop("version")).update(tallies=tallies, **sums)
    ladder.revise()


def _tidy_postgresql() -> None:
    """Give it the sequences and statistics of a database that grew by itself."""
    with connection.cursor() as cursor:
        for table in (model._meta.db_table for model in (Match, Game, Seat)):
            sequence = f"pg_get_serial_sequence('{table}', 'id')"
            cursor.execute(f"SELECT setval({sequence}, max(id)) FROM {table}")
        cursor.execute("VACUUM ANALYZE")
