import pytest

from arena.tournaments.plan import Format
from hegemon.accounts.deletion import delete_account
from hegemon.bots.models import Version
from hegemon.contests import cleanup
from hegemon.contests.grades import final_places
from hegemon.lib.refusals import Refused
from hegemon.tournaments import controls, rulings
from hegemon.tournaments.models import Stage

from . import cast
from .playing import play_out, tick, waiting


def team(number):
    return cast.version(number).bot.owner


def test_a_finished_table_is_recomputed_at_once_and_can_be_restored(contest):
    tournament = cast.started(contest)
    assert final_places(contest) == {}
    play_out(tournament)
    play_out(cast.started(contest, is_final=False), ranks=lambda match: [1, 1])

    def result():
        places = final_places(contest)
        return [(places[team(n).pk].rank, places[team(n).pk].score) for n in (1, 2, 3, 4)]

    original = result()
    assert original == [(1, 1), (2, 2 / 3), (3, 1 / 3), (4, 0)]
    rulings.disqualify_team(team(1), "Copied.")
    assert result() == [(None, None), (1, 1), (2, 1 / 2), (3, 0)]
    assert rulings.reinstate_team(team(1)) == []
    assert result() == original


def test_unplayed_matches_are_dropped_and_come_back_with_a_reinstatement(contest):
    tournament = cast.started(contest)
    tick(tournament, workers=50)
    deals = {match.number: match.secret for match in waiting(tournament)}
    rulings.disqualify_team(team(1), "Copied.")
    tick(tournament, workers=50)
    assert (len(waiting(tournament)), tournament.expected) == (3, 3)

    assert rulings.reinstate_team(team(1)) == []
    play_out(tournament)
    assert dict(tournament.matches.values_list("number", "secret")) == deals


def test_it_is_too_late_once_the_tournament_has_ended_without_its_games(contest, organiser):
    tournament = cast.announced(contest)
    rulings.disqualify_team(team(1), "Copied.")
    controls.start(organiser, tournament)
    assert play_out(tournament).played == 3
    assert rulings.reinstate_team(team(1)) == [tournament]
    assert cast.ranks(tournament)["bot-1"] is None


def test_it_is_too_late_once_a_later_round_is_drawn(contest, organiser):
    tournament = cast.started(contest, format=Format.KNOCKOUT, is_final=False)
    tick(tournament)
    place = tournament.places.get(version=cast.version(1))
    rulings.disqualify(organiser, place, "Copied.")
    play_out(tournament, until_round=2)
    with pytest.raises(Refused, match="has continued without bot-1"):
        rulings.reinstate(organiser, place)
    assert play_out(tournament).stage == Stage.FINISHED
    assert cast.ranks(tournament)["bot-2"] == 1
    assert contest.acts.filter(what="disqualified bot-1 v1 from the tournament Final: Copied.")


def test_a_deleted_entry_gives_nobody_free_wins(contest):
    tournament = cast.started(contest)
    tick(tournament)
    delete_account(team(4).members.get())
    Version.objects.exclude(held_until=None).update(held_until=contest.deadline)
    cleanup.delete_old_evidence()
    tick(tournament)
    assert play_out(tournament).played == 3
    assert cast.ranks(tournament) == {"bot-1": 1, "bot-2": 2, "bot-3": 3, "bot-4": None}


def test_a_final_follows_only_its_contests_rulings(contest, organiser):
    with pytest.raises(Refused, match="reinstate the team there"):
        rulings.disqualify(organiser, cast.started(contest).places.first(), "Copied.")
