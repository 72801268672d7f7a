"""The ways to a new table: the lobby, a bot's page, and any move of a replay."""

from http import HTTPStatus

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena import house
from arena.deals import Deal
from arena.models import catalog
from arena.replays.files import load_replay
from arena.text import printable
from hegemon import access
from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Ladder, Rating
from hegemon.lib.refusals import Refused
from hegemon.matches import files
from hegemon.tables import opening
from hegemon.tables.models import Table
from hegemon.web.bots.views.common import visible_bot
from hegemon.web.shortcuts import chosen_version
from hegemon.web.viewer.wording import plain_name, verdict
from hegemon_kit.narration import listed
from hegemon_kit.rules import Json
from hegemon_kit.sides import shape_of

from .guests import own_tables, remembered_guest

_RANKED_BOTS, _OWN_TABLES = 12, 10
_MAX_ADVICE = 2000
_ORDER = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"


@never_cache  # so that the Back button gives a form that has not been sent
def lobby(request: HttpRequest) -> HttpResponse:
    version = chosen_version(request)
    ladder = access.ladders(request.user).filter(is_open=True, game=version.game_id).first()
    standings = access.standings(request.user, ladder) if ladder else Rating.objects.none()
    by_name = {bot.name: bot for bot in Bot.objects.house_of(version.game.current)}
    own = own_tables(request).select_related("game_version__game")
    own_bots = house.house_bots(version.game.current.source)
    described = {house.PREFIX + name: bot.description for name, bot in own_bots.items()}
    described |= {catalog.PREFIX + name: "A language model." for name in settings.MODELS}
    context = {
        "game_version": version,
        "company": _company(ladder) if ladder else "rivals",
        "house_bots": [
            (by_name[name], plain_name(name), description, name.removeprefix(house.PREFIX))
            for name, description in described.items()
            if name in by_name
        ],
        "ranked": ["random", *version.game.current.rules.house_bots],  # known to be weakest first
        "ratings": standings.filter(entry__version__bot__owner__isnull=False)[:_RANKED_BOTS],
        "ladder": ladder,
        "open_tables": list(map(_summary, own.open().order_by("-changed"))),
        "finished_tables": list(map(_summary, own.finished().order_by("-changed")[:_OWN_TABLES])),
    }
    return render(request, "tables/lobby.html", context)


@never_cache
def against_bot(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = visible_bot(request, bot_id)
    version, ladders = _where_to_play(request, bot)
    if request.method != "POST":
        context = {
            "bot": bot,
            "name": plain_name(bot.name),
            "ladders": [(one, _places(one), _company(one)) for one in ladders],
        }
        return render(request, "tables/new.html", context)
    slug = request.POST.get("ladder")
    ladder = get_object_or_404(ladders, slug=slug) if slug else ladders[0]
    by_order = "seat" not in request.POST
    guest, seat = remembered_guest(request), _number(request, "place" if by_order else "seat")
    return redirect(opening.against(guest, version, ladder, seat, from_first_mover=by_order))


@require_POST
def rematch(request: HttpRequest, key: str) -> HttpResponse:
    """A new deal against the same bot as it is today, one seat further on."""
    table = get_object_or_404(own_tables(request), key=key)
    house_bots = Bot.objects.house_of(table.game_version.game.current)
    bot = Bot.objects.filter(versions=next(filter(None, table.slots), 0)).first()
    if bot is None or bot.is_house:  # each season has its own, and any will do for a solo game
        bot = (house_bots.filter(name=bot.name) if bot else house_bots).first()
    if bot is None:
        raise Refused("That bot no longer plays. Choose another on the Play page.")
    version, ladders = _where_to_play(request, visible_bot(request, bot.pk))
    ladder = min(ladders, key=lambda one: (one != table.ladder, one.players != len(table.slots)))
    seat = (table.seat + 1) % ladder.players
    return redirect(opening.against(remembered_guest(request), version, ladder, seat))


@require_POST
def from_game(request: HttpRequest, game_id: int) -> HttpResponse:
    game = get_object_or_404(access.games(request.user), pk=game_id)
    if not access.may_play_on(game):
        text = (
            "This game is kept secret until its contest's results, so nobody can play on from it."
        )
        raise Refused(text, HTTPStatus.FORBIDDEN)
    rules = game.match.game_version
    replay = load_replay(files.replay_bytes(game), rules.source)
    slots = list(game.seats.order_by("number").values_list("version", flat=True))
    return _play_on(request, opening.EarlierGame(replay, slots, game.ladder, rules, game))


@require_POST
def from_table(request: HttpRequest, key: str) -> HttpResponse:
    table = get_object_or_404(access.tables(request.user).finished(), key=key)
    source = table.replay, table.slots, table.ladder, table.game_version, table.origin
    return _play_on(request, opening.EarlierGame(*source))


def _play_on(request: HttpRequest, source: opening.EarlierGame) -> HttpResponse:
    bots = access.bots(request.user).filter(versions__in=filter(None, source.slots))
    if not all(access.may_play(request.user, bot) for bot in bots):
        text = "The contest's table is frozen, so its bots cannot be played until the results."
        raise Refused(text, HTTPStatus.FORBIDDEN)
    moves, seat = _number(request, "moves"), _number(request, "seat")
    advice = printable(request.POST.get("advice", "")[:_MAX_ADVICE])
    return redirect(opening.play_on(remembered_guest(request), source, moves, seat, advice))


def _where_to_play(request: HttpRequest, bot: Bot) -> tuple[Version, QuerySet[Ladder]]:
    if not access.may_play(request.user, bot):
        text = "Its contest's table is frozen, so only its own team can play it until the results."
        raise Refused(text, HTTPStatus.FORBIDDEN)
    sizes = bot.current.passed_sizes if bot.current else []
    ladders = access.ladders_to_play(request.user, bot).filter(players__in=sizes)
    ladders = ladders.filter(is_open=True) or ladders
    if bot.current is None or not ladders:
        raise Refused(f"{bot} has no version that can play now. Choose another bot.")
    return bot.current, ladders


def _places(ladder: Ladder) -> list[str]:
    """The words on the button for each."""
    start = opening.dealt(ladder, ["anyone"] * ladder.players, Deal.from_seed(0, 0))
    if ladder.players == 1:
        return ["Play"]
    if len(start["waiting"]) == 1 and ladder.players <= len(_ORDER):
        return [f"Move {place}" for place in _ORDER[: ladder.players]]
    return [f"Be player {seat + 1}" for seat in range(ladder.players)]


def _summary(table: Table) -> Json:
    replay = table.replay
    others = (one.name for seat, one in enumerate(replay.players) if seat != table.seat)
    return {
        "table": table,
        "others": listed(list(dict.fromkeys(map(plain_name, others)))),
        "is_together": len(replay.names_by_side) == 1,
        "verdict": replay.result and verdict(replay.result, table.seat),
    }


def _company(ladder: Ladder) -> str:
    conditions = ladder.conditions
    shape = shape_of(conditions.rules, ladder.players, conditions.options)
    if len(shape.sides) == 1:
        return "partners" if shape.has_teams else "alone"
    return "teams" if shape.has_teams else "rivals"


def _number(request: HttpRequest, field: str) -> int:
    try:
        return int(request.POST.get(field, "0"))
    except ValueError:
        raise Refused(f"The field {field} must be a whole number.") from None
