"""Comparing a contest's entries for likely copies. A worker does it."""

from base64 import b64decode, b64encode
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

import numpy as np
from django.db import transaction

from arena.contestants import Unplayable
from arena.similarity import code
from arena.similarity.code import Code, Excerpt
from arena.similarity.pairs import Pair, likest_first
from arena.similarity.play import Answers, Quiz
from hegemon.accounts.models import User
from hegemon.bots.built_bots import BuiltBots
from hegemon.bots.models import Version
from hegemon.lib.refusals import Refused
from hegemon.lib.storage import reading_zip

from . import entering
from .models import Comparison, Contest


@transaction.atomic
def ask(who: User, contest: Contest, starter: bytes = b"") -> Comparison:
    """It replaces the last one. Disqualified teams take part, as others may have copied them."""
    contest = contest.lock()
    entries = [each.pk for each in entering.candidate_entries(contest).values() if each]
    if len(entries) < 2:
        raise Refused("A comparison needs at least 2 entries. Wait until more have passed.")
    last = Comparison.objects.filter(contest=contest)
    kept = b64encode(starter).decode() or last.values_list("starter", flat=True).first() or ""
    last.delete()
    contest.record(who, f"compared {len(entries)} entries for likely copies")
    return Comparison.objects.create(contest=contest, versions=entries, starter=kept)


def run(job: Comparison, built_bots: BuiltBots) -> None:
    ladder = job.contest.ladder
    conditions, versions, starter = ladder.conditions, entries(job), b64decode(job.starter)
    if not job.code:
        runs = [_code_of(version).runs for version in versions]
        handed_out = _code_in(ZipFile(BytesIO(starter))).runs if starter else code.union([])
        ignored = code.union(
            [handed_out, code.starter_runs(conditions.game), code.common_runs(runs)]
        )
        job.keep(ignored=ignored.tolist(), code=code.likeness(runs, ignored).round(3).tolist())

    quiz = Quiz(built_bots.sandbox, conditions, ladder.players, seed=job.pk)
    for version in versions[len(job.answers) :]:
        job.keep(answers=[*job.answers, _ask(quiz, version, built_bots, conditions.game)])
    play = quiz.likeness(job.answers, [quiz.ask_starter(each) for each in {b"", starter}])
    job.finish(play=[[None if np.isnan(x) else x for x in row] for row in play.round(3).tolist()])


def entries(job: Comparison) -> list[Version]:
    known = Version.objects.select_related("bot__owner__registration").in_bulk(job.versions)
    return [known[pk] for pk in job.versions]


def pairs(job: Comparison) -> Iterator[Pair]:
    """By code alone, until all the bots have played."""
    return likest_first(np.array(job.code), np.array(job.play, float) if job.play else None)


def passages(job: Comparison, a: Version, b: Version) -> list[tuple[Excerpt, Excerpt]]:
    return code.passages(_code_of(a), _code_of(b), np.array(job.ignored, np.int64))


def _code_of(version: Version) -> Code:
    if not version.source:  # its owner has deleted their account
        return Code([])
    with reading_zip(version.source.name, f"The source of {version}") as bundle:
        return _code_in(bundle)


def _code_in(bundle: ZipFile) -> Code:
    files = (each for each in bundle.infolist() if code.is_compared(each.filename, each.file_size))
    return Code((each.filename, bundle.read(each)) for each in files)


def _ask(quiz: Quiz, version: Version, built_bots: BuiltBots, game: str) -> Answers | None:
    try:
        return quiz.ask(built_bots.contestant(version, game), bot_seed=version.pk)
    except Unplayable:
        return None
