"""The final that a contest's grades come from, and each team's place in it."""

from hegemon.tournaments.models import Place, Stage, Tournament
from hegemon.tournaments.places import table

from .models import Contest


def latest_final(contest: Contest) -> Tournament | None:
    finals = contest.ladder.tournaments.filter(is_final=True, stage=Stage.FINISHED)
    return finals.filter(awaits_adoption=False).order_by("id").last()


def final_places(contest: Contest) -> dict[int, Place]:
    """By team id. Empty until a final has finished."""
    final = latest_final(contest)
    places = table(final).defer("meetings_json") if final else ()
    return {team: place for place in places if (team := place.version.bot.owner_id)}
