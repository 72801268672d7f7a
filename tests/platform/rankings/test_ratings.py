import json
from datetime import timedelta

import pytest
from django.db.models import CharField
from django.db.models.functions import Cast
from django.utils import timezone

from hegemon.bots.models import Bot
from hegemon.ladders.models import Entry, Ladder, RatingPoint
from hegemon.rankings.totals import count_new_matches
from hegemon.uploads import owner_actions
from tests.platform.cli.commands import hegemon
from tests.platform.making import finished_match, passed_version, publish


def line_of(table, bot):
    return next(rating for rating in table if rating.entry.version.bot == bot)


def play(ladder, winner, loser, matches=1, **options):
    for _ in range(matches):
        finished_match(ladder, [winner.current, loser.current], **options)


def test_ratings_are_measured_from_the_anchor(ladder, bot):
    anchor = Bot.objects.get(name="house:tactician")
    play(ladder, bot, anchor, 3)
    play(ladder, anchor, bot)
    table = publish(ladder)
    line = line_of(table, bot)
    assert line_of(table, anchor).elo == 1500
    assert 1600 < line.elo < 1500 + 191  # 3 to 1, less the prior's pull
    assert line.low < 1500 < line.high
    assert (line.games, line.score, line.forfeit_rate, line.provisional) == (8, 0.75, 0, True)


def test_a_match_is_counted_once(ladder, bot, greedy):
    play(ladder, bot, greedy)
    count_new_matches(ladder), count_new_matches(ladder)
    assert line_of(publish(ladder), bot).games == 2


def test_a_new_version_takes_the_place_and_starts_near_its_predecessor(ladder, owner, bot, greedy):
    play(ladder, bot, greedy, 5)
    play(ladder, greedy, bot)
    before = line_of(publish(ladder), bot)
    passed_version(owner)
    after = line_of(publish(ladder), bot)
    assert (after.entry.version.number, after.games) == (2, 0)
    assert after.elo == pytest.approx(before.elo, abs=1)
    assert RatingPoint.objects.get(entry=before.entry).value == before.elo


def test_movement_is_measured_from_the_start_of_the_day(ladder, bot, greedy):
    play(ladder, greedy, bot)
    assert line_of(publish(ladder), bot).places_gained == 0
    ladder.row().update(rated_at=timezone.now() - timedelta(days=1))
    play(ladder, bot, greedy, 2)
    table = publish(ladder)
    assert (line_of(table, bot).places_gained, line_of(table, greedy).places_gained) == (1, -1)


def test_tallies_split_the_games_by_seat_and_ending(ladder, bot, greedy):
    play(ladder, bot, greedy, 2)
    play(ladder, greedy, bot, forfeiting=[1])
    tallies = line_of(publish(ladder), bot).entry.tallies
    assert (tallies["seat/1/games"], tallies["seat/1/score"]) == (3, 2)
    assert (tallies["ending/deck/games"], tallies["forfeit/crash"]) == (6, 2)


def test_a_bot_that_keeps_forfeiting_is_rested_and_its_owner_told_why(
    ladder, owner, outsider, bot, greedy, browser_of
):
    play(ladder, greedy, bot, 4, forfeiting=[0, 1])
    assert line_of(publish(ladder), bot).entry.rest_reason == ""
    play(ladder, greedy, bot, forfeiting=[0, 1])
    assert line_of(publish(ladder), greedy).entry.rest_reason == ""
    told = "It forfeited 10 of its last 10 games. The bot crashed. Mend it."
    assert "is resting" in browser_of(owner).get("/").text
    assert told in browser_of(owner).get(bot.get_absolute_url()).text
    assert told not in browser_of(outsider).get(bot.get_absolute_url()).text

    owner_actions.enter(bot)
    assert not Entry.objects.exclude(rest_reason="").exists()


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_the_download_recomputes_the_published_table(owner, bot, greedy, client, tmp_path, form):
    ladder = Ladder.objects.get(players=3)
    old, new = bot.current, passed_version(owner)
    for version, ranks in [(old, [1, 2, 3]), (old, [3, 1, 1]), (new, [2, 1, 3])]:
        finished_match(ladder, [version, greedy.current, greedy.current], ranks)
        table = publish(ladder)
    finished_match(ladder, [new, greedy.current, greedy.current])
    count_new_matches(ladder)  # counted, but not yet published

    (tmp_path / "results").write_bytes(client.get(f"/ladders/3p/results.{form}").getvalue())
    recomputed = json.loads(hegemon("rate", tmp_path / "results", "--json").stdout)
    assert [(line["name"], line["elo"], line["games"]) for line in recomputed["items"]] == [
        (rating.entry.version.bot.name, rating.elo, rating.games) for rating in table
    ]


def test_repeated_games_are_no_evidence_on_the_site_or_in_its_results(
    ladder, bot, greedy, client, tmp_path
):
    lines = []
    for matches in (1, 2, 2):
        play(ladder, bot, greedy, matches)
        ladder.games.update(fingerprint=Cast("rotation", CharField()))
        lines.append(line_of(publish(ladder), bot))
    assert [line.games for line in lines] == [2, 6, 10]
    assert len({(line.elo, line.low, line.high) for line in lines}) == 1
    assert ladder.exhausted_pairs() == [tuple(sorted([bot.current_id, greedy.current_id]))]

    for form in ("csv", "jsonl"):
        download = client.get(f"/ladders/{ladder.slug}/results.{form}")
        (tmp_path / form).write_bytes(b"".join(download.streaming_content))
        items = json.loads(hegemon("rate", tmp_path / form, "--json").stdout)["items"]
        [item] = [item for item in items if item["bot_id"] == bot.pk]
        assert (item["elo"], item["interval"]) == (lines[0].elo, [lines[0].low, lines[0].high])
