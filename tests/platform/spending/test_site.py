"""Models on a site, with a real worker and a stand-in for the provider."""

import io
import zipfile
from datetime import timedelta

import pytest
from django.db.models import Sum
from django.utils import timezone

from arena.models.accounts import Usage
from arena.models.catalog import listed_models
from hegemon.bots.models import Bot, Check, Version
from hegemon.challenges import running as challenges
from hegemon.contests import entering, milestones, setup
from hegemon.jobs.models import Capacity, Status
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused
from hegemon.matches.models import Match, Seat
from hegemon.operations.hosting import add_game
from hegemon.rankings.matchmaking import queue_matches
from hegemon.spending import caps
from hegemon.spending.models import OpenCall, PaidCall, Spending
from hegemon.tournaments import announcing, entrants
from hegemon.tournaments.costs import cost_of
from hegemon.uploads import receiving
from hegemon.uploads.house_bots import install_house_bots
from tests.platform import making
from tests.platform.contests import course
from tests.provider import KEY, completion, first_legal, raw, refusal

A_CALL = 0.0011  # 110 tokens, at $10 a million
GAME = "connect_four"


@pytest.fixture
def four(provider, settings, tmp_path, monkeypatch, furnished):
    """The ladder of connect four, on a site that lists two models."""
    listing = provider.listing(tmp_path / "models.toml", small=10, large=100)
    monkeypatch.setenv("HEGEMON_MODELS", listing)
    settings.MODELS = listed_models()
    add_game(GAME)
    return Ladder.objects.get(game=GAME)


def packed(model="small", prompt="Win."):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("prompt.md", prompt)
        archive.writestr("hegemon.toml", f'model = "{model}"')
    return content


def upload(user, model="small"):
    return receiving.upload(user, "talker", packed(model), "bot.zip", game=GAME)


def work(worker):
    """Everything that waits, however long it was put off for, once."""
    for kind in (Check, Match):
        kind.objects.update(not_before=timezone.now() - timedelta(seconds=5))
    while worker.work():
        pass


def checked(user, worker):
    version = upload(user)
    work(worker)
    version.refresh_from_db()
    assert version.status == "passed", version.failure
    return version


def house(name):
    return Bot.objects.get(name=name, game=GAME).current


def rated_match(ladder, *versions):
    match = Match.between(ladder, versions, batch=0)
    match.save()
    return match


def spent(user):
    return caps.spent_today(f"team {user.own_team().pk}")


def test_with_no_model_listed_nothing_changes(owner, staff, browser_of):
    with pytest.raises(Refused, match="None is allowed here"):
        receiving.upload(owner, "talker", packed(), "bot.zip")
    assert not Bot.objects.filter(name__startswith="model:")
    for page in ("/contests/new/", "/bots/new/", "/ladders/2p/", "/status/"):
        reply = browser_of(staff).get(page)
        assert reply.status_code == 200
        assert not any(word in reply.text for word in ("Prompt", "Tokens", "on models", "Illegal"))


def test_from_a_pasted_prompt_to_the_ladder(
    four, provider, owner, outsider, worker, browser_of, api_of
):
    form = {"name": "talker", "language": "prompt:small", "code": "My private idea."}
    page = browser_of(owner).post(f"/bots/new/?game={GAME}", form, follow=True)
    assert page.redirect_chain
    work(worker)
    version, in_check = Version.objects.get(bot__name="talker"), len(provider.bodies)
    assert spent(owner) == caps.spent_today() == pytest.approx(in_check * A_CALL)
    editor = browser_of(owner).get(f"/bots/new/?bot={version.bot_id}")
    assert "My private idea." in editor.text

    provider.script = ["Hm."]
    rated_match(four, version, house("house:random"))
    work(worker)
    making.publish(four)
    calls = len(provider.bodies) - in_check
    table = api_of(outsider).get(f"/api/v1/ladders/{four.slug}/standings").json()["items"]
    assert {line["name"]: line["usage"] for line in table if line["usage"]} == {
        "talker": {
            "tokens_a_game": 55 * calls,
            "dollars_a_game": pytest.approx(calls * A_CALL / 2),
            "illegal_share": pytest.approx(1 / calls),
        }
    }
    assert f"{55 * calls:,} tokens" in browser_of(None).get(four.get_absolute_url()).text
    assert not PaidCall.objects.exists()
    assert not OpenCall.objects.exists()

    seat = Seat.objects.filter(version=version).first()
    log = f"/api/v1/games/{seat.game_id}/logs/{seat.number}"
    assert "My private idea." in api_of(owner).get(log).text
    assert api_of(outsider).get(log).status_code in (403, 404)
    assert "private idea" not in browser_of(outsider).get(seat.game.get_absolute_url()).text


def test_at_a_cap_a_check_waits_and_then_pays_for_no_call_again(
    four, provider, owner, outsider, worker, settings, browser_of
):
    settings.OWNER_DOLLARS = 0.05  # A call may cost about 0.02.
    provider.answer = lambda body: completion(first_legal(body), usage=(1000, 100))
    version = upload(owner)
    for _ in range(Check.MAX_FAILED_ATTEMPTS + 1):
        work(worker)
    check, paid = version.checks.get(), len(provider.bodies)
    assert (check.status, check.strikes) == (Status.WAITING, 0)
    assert 0 < spent(owner) == pytest.approx(paid * 0.011)
    assert spent(owner) <= settings.OWNER_DOLLARS
    assert "owner&#x27;s cap" in browser_of(owner).get(version.get_absolute_url()).text

    Spending.objects.update(day=caps.today() - timedelta(days=1))
    settings.OWNER_DOLLARS = 2
    work(worker)
    assert Version.objects.get(pk=version.pk).status == "passed"
    in_two_attempts = len(provider.bodies)
    checked(outsider, worker)
    assert len(provider.bodies) == 2 * in_two_attempts


def test_a_bot_at_its_cap_waits_while_the_ladder_goes_on(four, owner, outsider, worker, settings):
    capped, other = checked(owner, worker), checked(outsider, worker)
    Spending.objects.filter(payer=f"team {owner.own_team().pk}").update(dollars=1)  # half its cap
    waiting = [rated_match(four, capped, other) for _ in range(2)]
    Match.objects.update(lane=f"ladder {four.pk} slow", seconds=100)
    work(worker)
    assert {(one.status, one.strikes) for one in Match.objects.all()} == {(Status.WAITING, 0)}
    assert not Seat.objects.exists()

    for _ in range(30):
        queue_matches(four, Capacity(1))
        Match.objects.exclude(pk__in=[one.pk for one in waiting]).update(status=Status.FINISHED)
    seated = {
        version for match in Match.objects.filter(status=Status.FINISHED) for version in match.slots
    }
    assert other.pk in seated
    assert capped.pk not in seated
    assert checked(owner, worker)  # with the other half


def test_a_model_has_only_a_few_rated_matches_at_once(four, owner, worker):
    checked(owner, worker)
    for _ in range(20):
        queue_matches(four, Capacity(8))
        Match.objects.update(status=Status.RUNNING)
    asking = Version.objects.exclude(model="")
    assert max(Match.objects.seating(version.pk).count() for version in asking) == 4


def test_open_calls_count_against_a_cap(four, settings, monkeypatch):
    monkeypatch.setattr(caps, "_SECONDS_BETWEEN_LOOKS", 0)
    settings.SITE_DOLLARS = 1
    first, second = (caps.SiteAccount(four, caps.Payer(name)) for name in ("team 1", "team 2"))
    first.reserve("a", 0.6)
    with pytest.raises(caps.CapReached, match=r"the site's cap of \$1\.00"):
        second.reserve("b", 0.6)
    first.release("a", may_be_billed=False)
    second.reserve("b", 0.6)


def test_after_a_providers_fault_the_match_waits_and_goes_on(
    four, provider, owner, staff, worker, browser_of
):
    version = checked(owner, worker)
    match, before = rated_match(four, version, house("house:random")), spent(owner)
    provider.bodies, provider.script = [], ["Move: 0", raw("Nonsense"), "Move: 0"]
    provider.answer = lambda body: refusal(402, f"Account 77 with {KEY} has no credit")
    work(worker)
    match.refresh_from_db()
    assert (match.status, match.strikes) == (Status.WAITING, 0)
    status = browser_of(staff).get("/status/").text
    assert "Account 77 with [key] has no credit" in status
    own_page = browser_of(owner).get(version.bot.get_absolute_url()).text
    assert "The provider of its model has failed" in own_page
    assert "Account 77" not in own_page

    provider.answer = first_legal
    work(worker)
    seats = Seat.objects.filter(version=version)
    assert [seat.forfeit for seat in seats] == ["", ""]
    answers = sum(seat.usage[4] for seat in seats)
    assert len(provider.bodies) == answers + 2
    assert spent(owner) - before == pytest.approx(answers * A_CALL)
    assert caps.spent_today() > spent(owner)  # The nonsense may be billed.


def test_a_challenger_pays_for_both_sides(four, owner, outsider, worker):
    own, other = checked(owner, worker), checked(outsider, worker)
    before = spent(outsider)
    challenges.advance(challenges.challenge(owner, own, other, four, 1), Capacity(1))
    work(worker)
    assert Seat.objects.count() == 4
    assert spent(outsider) == before
    assert spent(owner) == pytest.approx(caps.spent_today() - before)


def test_pairing_counts_money_as_time(four, owner, worker):
    entry = checked(owner, worker).entries.get()
    entry.games, entry.seconds, entry.usage = 2, 3, Usage(games=2, dollars=0.1, seconds=7)
    assert entry.as_entrant().seconds_per_game == pytest.approx((3 + 7 + 180) / 2)


def test_a_model_that_is_no_longer_listed_stops_playing(four, owner, worker, settings):
    version = checked(owner, worker)
    del settings.MODELS["small"]
    install_house_bots()
    assert house("model:small").bot.withdrawn
    queue_matches(four, Capacity(4))
    assert not Match.objects.seating(version.pk)


def test_a_contest_of_prompts_is_graded_at_the_sites_cost(four, staff, worker, settings):
    terms = {"game": GAME, "languages": ["prompt"], "allowed_models": ["small"]}
    contest = course.new_contest(staff, **terms, model_tokens=50_000)
    ada = course.entrant(contest, "ada")
    with pytest.raises(Refused, match=r"in Python\. The contest allows: Prompt"):
        course.upload(ada, contest)
    with pytest.raises(Refused, match="These are allowed here: small"):
        entering.upload(ada, contest, "talker", packed("large"), "bot.zip")
    with pytest.raises(Refused):
        milestones.add(staff, contest, house("model:large"), 50, 1)
    version = entering.upload(ada, contest, "talker", io.BytesIO(b"Win."), "prompt.md")
    work(worker)

    milestones.add(staff, contest, house("model:small"), 50, 1)
    course.close(contest)
    settings.OWNER_DOLLARS = 0
    milestones.measure(contest)
    challenge = version.challenges.get()
    for _ in range(2):
        challenges.advance(challenge, Capacity(1))
        work(worker)
    assert challenge.measurement.is_grade
    assert challenge.measurement.percent == 50

    setup.change(staff, contest, {"allowed_models": ["large"]})
    playing = contest.ladder.entries.filter(active=True, version__bot__owner=None)
    assert set(playing.values_list("version__model", flat=True)) == {"", "large"}


def test_a_tournament_shows_its_cost_first(four, owner, outsider, worker, settings):
    versions = [checked(owner, worker), checked(outsider, worker), house("model:small")]
    in_checks = Spending.objects.filter(payer__startswith="team").aggregate(all=Sum("dollars"))[
        "all"
    ]
    terms = announcing.Announcement("Cup", "round-robin", deals=5)
    cost = cost_of(announcing.propose(four, entrants.Entrants(versions, []), terms))
    assert cost.dollars == pytest.approx(20 * in_checks / 2)  # A check is two games.
    settings.SITE_DOLLARS = cost.dollars / 2.5
    assert "leaves out 1 bot" in str(cost)
    assert "take 3 days" in str(cost)
