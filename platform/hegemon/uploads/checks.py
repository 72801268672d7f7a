"""The check that stands between an upload and the ladders."""

from collections.abc import Iterator
from dataclasses import replace

from django.db import transaction
from django.db.models import Min

from arena.check import check
from arena.contestants import Unplayable
from arena.models.accounts import Usage
from arena.models.catalog import DEFAULT_TOKENS
from arena.players.player import Conditions
from arena.reports.report import Report
from hegemon.bots.built_bots import BuiltBots
from hegemon.bots.models import Check, Version
from hegemon.jobs.models import Priority
from hegemon.ladders.entries import update_entries
from hegemon.spending import paying
from hegemon.spending.caps import Payer

Table = tuple[int, Conditions]


def queue_check(version: Version) -> None:
    Check.objects.create(version=version, priority=Priority.CHECK, trust=version.trust)


def queue_check_for_new_sizes(version: Version) -> None:
    untried = version.bot.ladders.exclude(players__in=version.passed_sizes)
    if (
        not version.is_remote
        and untried.exists()
        and not version.checks.all().unfinished().exists()
    ):
        queue_check(version)


def run_check(job: Check, built_bots: BuiltBots) -> None:
    with paying.waiting_for_models(job, [job.version]):
        _run(job, built_bots)


def _run(job: Check, built_bots: BuiltBots) -> None:
    version = job.version
    tables = _untried_tables(version)
    job.reach(None)
    longest_game, notes, usage = 0.0, list[str](), list[Usage]()

    def note_move(seconds_in_game: float) -> None:
        nonlocal longest_game
        longest_game = max(longest_game, seconds_in_game)

    # A bot is in one contest or on open ladders, so all its tables have one version of the game.
    game = tables[0][1].game if tables else version.bot.game.current.source
    try:
        bot = replace(built_bots.contestant(version, game), on_move=note_move)
        if version.model:
            tokens = version.bot.ladders.aggregate(least=Min("model_tokens"))["least"]
            payer = Payer.owner_of(version.bot)
            bot = paying.with_model(bot, version, tokens or DEFAULT_TOKENS, job, payer)
        report = check(built_bots.sandbox, bot, _announced(job, tables), notes.append, usage.append)
    except Unplayable as error:
        report = error.report
    with transaction.atomic():
        version.bot.lock()
        job.finish()
        if longest_game:
            Version.objects.filter(pk=version.pk).update(seconds_in_check=longest_game)
        if version.model:
            own = Version.objects.filter(pk=version.pk)
            own.update(usage_in_check=Usage.total(usage) if usage else None, waits_until=None)
        version = Version.objects.select_related("bot").get(pk=version.pk)
        if notes:
            version.notes += notes
            version.save(update_fields=["notes"])
        sizes = [players for players, _ in tables]
        if report is None:
            _pass(version, sizes)
        else:
            _fail(version, sizes, report)


def _announced(job: Check, tables: list[Table]) -> Iterator[Table]:
    for players, conditions in tables:
        job.reach(players)
        yield players, conditions


def _untried_tables(version: Version) -> list[Table]:
    ladders = version.bot.ladders.exclude(players__in=version.passed_sizes).order_by("players")
    tables = list(dict.fromkeys((ladder.players, ladder.conditions) for ladder in ladders))
    if tables or version.passed_sizes:
        return tables
    contest, latest = version.bot.contest, version.bot.game.current
    if contest:
        return [(contest.ladder.players, contest.ladder.conditions)]
    return [(min(latest.rules.table_sizes), Conditions(latest.source, options=latest.options))]


def _pass(version: Version, sizes: list[int]) -> None:
    bot, is_new = version.bot, version.status == Version.Verdict.CHECKING
    version.status, version.failure = Version.Verdict.PASSED, None
    version.passed_sizes = sorted({*version.passed_sizes, *sizes})
    version.is_on_trial |= is_new
    version.save(update_fields=["status", "failure", "passed_sizes", "is_on_trial"])
    # Two uploads can pass in either order, and the later one must end up playing.
    later = bot.versions.filter(number__gt=version.number, status=Version.Verdict.PASSED)
    if is_new and version.becomes_current and not later.exists():
        bot.current, bot.withdrawn = version, bot.withdrawn and not version.ends_withdrawal
        bot.save(update_fields=["current", "withdrawn"])
    if bot.current_id == version.pk:
        update_entries(bot)
        queue_check_for_new_sizes(version)  # in case a ladder was chosen during this check


def _fail(version: Version, sizes: list[int], report: Report) -> None:
    version.failure = report.to_json()
    if version.status == Version.Verdict.CHECKING:
        version.status = Version.Verdict.FAILED
    elif report.players is not None:
        # It keeps its current ladders, and plays at the sizes that it passed before this one.
        passed = [players for players in sizes if players < report.players]
        version.passed_sizes = sorted({*version.passed_sizes, *passed})
    version.save(update_fields=["status", "failure", "passed_sizes"])
    if version.bot.current_id == version.pk:
        update_entries(version.bot)
