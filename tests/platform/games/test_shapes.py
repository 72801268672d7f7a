"""Solo, cooperative, team and score-ranked games on a site, played by real bots."""

import json
import re
import shutil

import pytest
from click.testing import CliRunner
from django.utils.html import strip_tags

from hegemon.bots.models import Bot
from hegemon.challenges import running
from hegemon.cli import main
from hegemon.jobs.models import Capacity
from hegemon.ladders.models import Ladder
from hegemon.matches import indexing
from hegemon.matches.models import Game, Match, Occurrence, Seat
from hegemon.operations.hosting import add_game
from hegemon.operations.installation import add_ladders_and_house_bots
from hegemon.rankings import reranking
from hegemon.rankings.matchmaking import queue_matches
from hegemon.uploads.going_back import replace_failing_versions
from hegemon_kit.sides import rivals
from tests import bots
from tests.platform import making
from tests.platform.games.conftest import HEAP

HIGHEST = bots.source(decide="say(id=id, action=legal[-1])")
LARGER_CROP = bots.source(
    decide="crops = message['view']['crops']\nsay(id=id, action=crops.index(max(crops)))"
)
ONE_WORKER = Capacity(workers=1)


def hosted(name):
    add_game(str(HEAP.parent / name))
    return Ladder.objects.filter(game=name).first()


def entered(user, ladder, name, source=None):
    return making.passed_version(user, name, source, game=ladder.game)


def play(worker, ladder, *versions, matches=1):
    for _ in range(matches):
        Match.between(ladder, versions, batch=0).save()
    return finish(worker, ladder)


def finish(worker, ladder):
    while worker.work():
        pass
    return making.publish(ladder)


def play_cases(worker, ladder, monkeypatch, seconds=1):
    monkeypatch.setattr("hegemon.matches.queueing._SECONDS_AHEAD", seconds)
    ladder.refresh_from_db()
    queue_matches(ladder, ONE_WORKER)
    return finish(worker, ladder)


def text_of(client, path):
    response = client.get(path)
    assert response.status_code == 200
    return " ".join(strip_tags(response.text).split())


def assert_the_export_gives_the_table(client, ladder, tmp_path):
    file = tmp_path / "results.csv"
    file.write_bytes(b"".join(client.get(f"/ladders/{ladder.slug}/results.csv").streaming_content))
    local = json.loads(CliRunner().invoke(main, ["rate", str(file), "--json"]).stdout)["items"]
    on_site = client.get(f"/api/v1/ladders/{ladder.slug}/standings").json()["items"]
    for ours, theirs in zip(on_site, local, strict=True):
        assert (ours["name"], ours["elo"]) == (theirs["name"], theirs["elo"])
        assert ours["interval"] == pytest.approx(theirs["interval"], abs=1e-3)


def test_a_solo_ladder_compares_on_shared_cases_and_shows_the_worst(
    owner, outsider, worker, client, monkeypatch, tmp_path
):
    ladder = hosted("harvest")
    good, poor = entered(owner, ladder, "good", LARGER_CROP), entered(outsider, ladder, "poor")
    table = play_cases(worker, ladder, monkeypatch, seconds=2)
    assert (table[0].entry.version, table[0].elo, table[0].score) == (good, None, None)
    secrets = set(ladder.matches.values_list("case", "secret"))
    assert len(secrets) == len(dict(secrets)) == len({secret for _, secret in secrets}) > 1

    board = text_of(client, ladder.get_absolute_url())
    assert "forfeits scores 0." in board
    assert not re.search("Elo|rival|Head to head|1 players", board)
    page = client.get(poor.bot.get_absolute_url())
    loss, own, other = page.context["study"].play.cases.listed[0]
    seats = [Seat.objects.get(game=game) for game in (own, other)]
    assert [(seat.version, seat.points) for seat in seats] == [(poor, loss.own), (good, loss.other)]
    assert loss.own < loss.other
    assert not re.search("Elo|pponent|Won", strip_tags(page.text))
    assert "Place" not in text_of(client, f"/games/{own}/")
    assert_the_export_gives_the_table(client, ladder, tmp_path)

    monkeypatch.setattr(indexing, "_SETTLED", indexing._SETTLED * 0)
    assert indexing.index_games(2)
    assert Occurrence.objects.count() == 2


def test_a_new_version_plays_no_case_that_was_open_before_it(owner, worker, monkeypatch):
    ladder = hosted("harvest")
    entered(owner, ladder, "scout")
    play_cases(worker, ladder, monkeypatch, seconds=0.4)
    shown = set(ladder.matches.values_list("secret", flat=True))
    newer = entered(owner, ladder, "scout", LARGER_CROP)
    play_cases(worker, ladder, monkeypatch, seconds=0.4)
    own = set(ladder.matches.filter(games__seats__version=newer).values_list("secret", flat=True))
    assert own
    assert shown
    assert own.isdisjoint(shown)


def test_a_solo_ladder_with_only_house_bots_stays_idle(db, settings):
    settings.TRICKLE_SECONDS = 0
    ladder = hosted("harvest")
    queue_matches(ladder, ONE_WORKER)
    assert not ladder.matches.exists()


def test_a_solo_version_that_fails_rests_and_gives_way(owner, worker, monkeypatch):
    ladder = hosted("harvest")
    good = entered(owner, ladder, "scout")
    play_cases(worker, ladder, monkeypatch, seconds=0.4)
    broken = entered(owner, ladder, "scout", bots.source(decide="sys.exit(1)"))
    table = play_cases(worker, ladder, monkeypatch, seconds=3)
    assert (table[-1].entry.version, table[-1].mean) == (broken, 0)
    assert table[-1].entry.rest_reason
    replace_failing_versions()
    assert Bot.objects.get(name="scout").current == good


def test_a_cooperative_game_puts_the_lowest_first_and_a_challenge_shares_its_deals(
    owner, outsider, worker, client, monkeypatch
):
    ladder = hosted("relay")
    fast, slow = entered(owner, ladder, "fast", HIGHEST), entered(outsider, ladder, "slow")
    ladder.entries.filter(version__bot__name="house:mcts").update(active=False)
    table = play_cases(worker, ladder, monkeypatch)
    assert [table[0].entry.version, table[-1].entry.version] == [fast, slow]
    first_case = dict(ladder.case_scores.filter(case=0).values_list("version", "points"))
    assert first_case[slow.pk] - first_case[fast.pk] == 36

    challenge = running.challenge(owner, fast, slow, ladder, deals=3)
    while not challenge.is_decided():
        running.advance(challenge, ONE_WORKER)
        finish(worker, ladder)
    assert (challenge.games, challenge.lead.score, challenge.stronger) == (6, -36, fast)
    answer = client.get(f"/api/v1/challenges/{challenge.pk}").json()
    assert (answer["score"], answer["opponent_mean"] - answer["mean"]) == (None, pytest.approx(36))
    assert "fast v1 (owner) is the stronger" in text_of(client, challenge.get_absolute_url())


def test_one_entry_fills_a_side(owner, outsider, worker, client, tmp_path):
    ladder = hosted("tug")
    strong, weak = entered(owner, ladder, "strong", HIGHEST), entered(outsider, ladder, "weak")
    queue_matches(ladder, ONE_WORKER)
    assert {len(match.slots) for match in ladder.matches.all()} == {2}
    ladder.matches.all().cancel()
    first, second, _ = play(worker, ladder, strong, weak)
    assert (first.entry.version, first.games, first.score, second.score) == (strong, 2, 1, 0)
    assert first.mean > second.mean
    game = Game.objects.first()
    assert [seat.version for seat in game.seats.order_by("number")] == [strong, weak] * 2
    assert "strong v1 vs weak v1 Game" in text_of(client, game.get_absolute_url())
    board = text_of(client, ladder.get_absolute_url())
    assert ("2 against 2" in board, board.count(" vs ")) == (True, 2)
    assert "Seats 0 and 2" in text_of(client, weak.bot.get_absolute_url())
    assert_the_export_gives_the_table(client, ladder, tmp_path)


def test_a_forfeit_in_any_seat_is_the_sides(owner, outsider, worker, client):
    ladder = hosted("tug")
    source = bots.source(start="say(ready=True) if message['seat'] < 2 else sys.exit(1)")
    frail = entered(owner, ladder, "frail", source)
    play(worker, ladder, frail, entered(outsider, ladder, "sound"))
    entry = frail.entries.get()
    assert (entry.forfeits, entry.recent_forfeits) == (2, "11")
    listed = client.get(f"/api/v1/games?bot={frail.bot_id}&forfeited=true").json()["items"]
    assert len(listed) == 2


def test_an_author_is_told_of_default_actions(owner, outsider, worker, browser_of):
    ladder = hosted("hide")
    source = bots.source(
        decide="say(id=id, action=99 if not any(message['view']['scores']) else 1)"
    )
    clumsy = entered(owner, ladder, "clumsy", source)
    play(worker, ladder, clumsy, entered(outsider, ladder, "sound"))
    author, game = browser_of(owner), Game.objects.first().get_absolute_url()
    assert "The default action replaced 4 answers" in text_of(author, clumsy.bot.get_absolute_url())
    assert "replaced 1 of its 5 answers" in text_of(author, game)
    public = text_of(browser_of(outsider), game)
    assert ("1 default action" in public, "of its 5 answers" in public) == (True, False)
    assert len(author.get(f"/bots/{clumsy.bot_id}/games/?result=defaulted").context["games"]) == 2


def as_before(ladder):
    """As a release left it that knew only rivals and wins."""
    ladder.shape = rivals(ladder.players)
    ladder.save()
    return ladder


def test_an_open_ladder_that_is_now_ranked_by_score_is_computed_again(
    owner, outsider, worker, client, tmp_path
):
    ladder = as_before(hosted("wagers"))
    bold, shy = entered(owner, ladder, "bold", HIGHEST), entered(outsider, ladder, "shy")
    house = Bot.objects.get(game="wagers", name="house:random").current
    play(worker, ladder, bold, shy, matches=2)
    assert play(worker, ladder, bold, house, matches=2)[0].elo
    challenge = running.challenge(owner, bold, shy, ladder, deals=1)
    foreseen = [(line.entry, line.value) for line in reranking.preview(ladder)]
    assert Ladder.objects.get(pk=ladder.pk).by_wins

    add_ladders_and_house_bots()
    table = making.publish(ladder)
    assert [(line.entry, line.value) for line in table] == foreseen
    assert {line.elo for line in table} == {None}
    challenge.series.refresh_from_db()
    assert challenge.series.by_wins

    table = play(worker, ladder, bold, shy)
    points = Seat.objects.filter(version=shy).values_list("points", flat=True)
    [line] = [each for each in table if each.entry.version == shy]
    assert line.mean == pytest.approx(sum(points) / 6)
    study = client.get(shy.bot.get_absolute_url()).context["study"]
    assert study.play.opponents.listed[0].lead == pytest.approx(2 * line.mean)
    assert "Elo" not in text_of(client, ladder.get_absolute_url())
    assert_the_export_gives_the_table(client, ladder, tmp_path)


def test_an_open_ladder_whose_sides_change_starts_again(owner, worker, client):
    old = as_before(hosted("tug"))
    own = entered(owner, old, "scout")
    house = Bot.objects.get(game="tug", name="house:random").current
    play(worker, old, own, house, house, house)
    add_ladders_and_house_bots()
    old.refresh_from_db()
    new = Ladder.objects.get(slug="tug-4p")
    assert (old.retired, old.layout.slots, new.layout.slots) == (True, 4, 2)
    assert set(new.entries.values_list("version", "games")) == {(own.pk, 0), (house.pk, 0)}
    assert "scout" in text_of(client, old.get_absolute_url())


def test_a_ladder_can_start_again_in_its_place(owner, worker, client):
    ladder = as_before(hosted("tug"))
    own = entered(owner, ladder, "scout")
    house = Bot.objects.get(game="tug", name="house:random").current
    play(worker, ladder, own, house, house, house)
    assert reranking.preview(ladder) == []
    reranking.change(ladder)
    assert [line.games for line in play(worker, ladder, own, house)] == [2, 2]
    assert text_of(client, "/games/").count(" vs ") == 4 * 3 + 2


def test_kept_ratings_follow_a_new_versions_ranking(owner, worker, tmp_path, monkeypatch):
    ladder = hosted("harvest")
    entered(owner, ladder, "good", LARGER_CROP)
    play_cases(worker, ladder, monkeypatch, seconds=0.4)
    code = shutil.copytree(HEAP.parent / "harvest", tmp_path / "harvest") / "game.py"
    code.write_text(code.read_text().replace("worst_score = 0", "ranked_by = 'relative'"))
    add_game(str(code.parent), keep_ratings=True)
    assert making.publish(ladder)[0].figure == "100.0%"


def test_tables_share_secret_deals_and_no_bot_meets_one_twice(
    owner, outsider, django_user_model, worker, client, monkeypatch, tmp_path
):
    folder = shutil.copytree(HEAP.parent / "wagers", tmp_path / "wagers")
    with (folder / "game.py").open("a") as rules:
        rules.write("\n    paired_deals = False\n")
    add_game(str(folder))
    ladder = Ladder.objects.get(game="wagers", players=2)
    others = [django_user_model.objects.create(username=name) for name in ("third", "fourth")]
    for number, user in enumerate([owner, owner, outsider, *others]):
        stake = bots.source(decide=f"say(id=id, action=legal[{2 * number}])")
        entered(user, ladder, f"staker{number}", stake)
    for _ in range(3):
        play_cases(worker, ladder, monkeypatch, seconds=1.5)
    shown = set(ladder.matches.values_list("secret", flat=True))
    later = entered(outsider, ladder, "staker2", HIGHEST)
    play_cases(worker, ladder, monkeypatch, seconds=1.5)

    seats = Seat.objects.filter(game__rotation=0)
    had = [
        (user or name, secret)
        for user, name, secret in seats.values_list(
            "bot__owner", "bot__name", "game__match__secret"
        )
    ]
    assert len(had) == len(set(had))
    assert len({secret for _, secret in had}) < ladder.matches.count()
    own = set(seats.filter(version=later).values_list("game__match__secret", flat=True))
    assert own
    assert own.isdisjoint(shown)

    ladder.refresh_from_db()
    again = {row[:2]: pytest.approx(row.sums) for row in reranking.recounted_rows(ladder)}
    stored = {(pair.first, pair.second): pair.margins for pair in ladder.pair_totals.all()}
    assert stored == again
    assert any(sums[-4] for sums in stored.values())  # some luck was seen
    assert_the_export_gives_the_table(client, ladder, tmp_path)
    assert "Case" not in text_of(client, Game.objects.first().get_absolute_url())
