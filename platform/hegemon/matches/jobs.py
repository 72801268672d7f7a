from hegemon.jobs.kinds import Kind, declare
from hegemon.ladders.models import Entry, Ladder

from . import playing
from .models import Match


def _prefer(due: list[Match], previous: Match | None) -> list[Match]:
    """Stay with the bots whose containers are warm here, and leave other workers theirs."""
    taken = set(Match.objects.running().values_list("batch", flat=True))
    return sorted(
        due,
        key=lambda match: (
            match.priority,
            previous is None or match.batch != previous.batch,
            match.lane != due[0].lane,  # it is that lane's turn
            match.batch in taken,
        ),
    )


def _outdated(failed: list[int]) -> list[int]:
    matches = list(Match.objects.filter(pk__in=failed).select_related("series"))
    # Locked, so that no version retires between this look and the retry.
    ladders = Ladder.objects.filter(pk__in={match.ladder_id for match in matches}).lock()
    entries = Entry.objects.filter(ladder__in=ladders, active=True)
    rules = {ladder.pk: ladder.game_version_id for ladder in ladders}
    active = set(entries.values_list("ladder", "version"))

    def is_outdated(match: Match) -> bool:
        if match.series:
            return match.series.over
        if match.game_version_id != rules[match.ladder_id]:
            return True
        # A retired version's source may be gone, and it would be blamed for that.
        return any((match.ladder_id, version) not in active for version in match.slots)

    return [match.pk for match in matches if is_outdated(match)]


declare(
    Kind(
        Match,
        lambda match, bots: playing.play_match(match, bots),
        named_by="ladder",
        prefer=_prefer,
        outdated=_outdated,
    )
)
