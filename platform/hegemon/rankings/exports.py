"""The results behind a ladder's published table."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from django.db.models import Q

from arena.ratings import files, records
from arena.results import MatchResult
from hegemon.ladders.models import Ladder
from hegemon.matches.results import results_of

FORMATS: dict[str, tuple[Callable[..., Iterator[str]], str]] = {
    "csv": (files.csv_lines, "text/csv; charset=utf-8"),
    "jsonl": (files.json_lines, "application/x-ndjson"),
}
_MATCHES_AT_ONCE = 500
_LINES_AT_ONCE = 1000


def file_chunks(ladder: Ladder, form: str) -> Iterator[str]:
    """The file in large pieces, because each costs the web server a system call."""
    write, _ = FORMATS[form]
    if write is files.csv_lines:
        has_fingerprints = ladder.games.filter(fingerprint__gt="").exists()
        write = partial(files.csv_lines, players=ladder.layout.slots, fingerprints=has_fingerprints)
    lines = write(
        entrants(ladder), rated_matches(ladder, ladder.rated_revision), shape=ladder.shape
    )
    while piece := "".join(islice(lines, _LINES_AT_ONCE)):
        yield piece


def entrants(ladder: Ladder) -> list[records.Entrant]:
    entries = ladder.entries.select_related("version__bot").defer("tallies").order_by("version")
    return [entry.as_entrant() for entry in entries]


def rated_matches(ladder: Ladder, revision: int) -> Iterator[MatchResult]:
    """In short queries, so that a slow download holds neither memory nor a transaction."""
    rated = ladder.matches.filter(revision__lte=revision).order_by("revision", "id")
    page = rated
    while matches := list(page[:_MATCHES_AT_ONCE]):
        yield from results_of(matches)
        last = matches[-1]
        page = rated.filter(revision__gte=last.revision).exclude(
            Q(revision=last.revision, id__lte=last.pk)
        )
