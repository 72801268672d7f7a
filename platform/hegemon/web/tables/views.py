"""A table's page, and what its script asks for."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.replays.exports import EXPORTS, Occasion
from arena.replays.frames import with_tidy_names
from arena.replays.replay import Replay
from arena.replays.tracks import STORY
from hegemon import access
from hegemon.bots.models import Bot, Version
from hegemon.lib.http import as_download
from hegemon.lib.refusals import Refused
from hegemon.queries import game_downloads
from hegemon.tables import playing, turns
from hegemon.tables.models import State, Table
from hegemon.web.matches.stored_game_viewer import (
    part_response,
    play_on_form,
    public_tracks,
    tracks_of,
)
from hegemon.web.reviews.views import review_offer
from hegemon.web.templatetags.hosted_games import query
from hegemon.web.viewer.data import page_data, players_of
from hegemon.web.viewer.live import (
    MAX_ANSWER_BYTES,
    frames_wanted,
    live_data,
    play_answer,
    refusal_data,
)
from hegemon.web.viewer.wording import plain_name, plain_names
from hegemon_kit.rules import IllegalAction, Json
from hegemon_kit.sides import shape_of

from .guests import own_tables, remembered_guest


@never_cache
def table(request: HttpRequest, key: str) -> HttpResponse:
    table = get_object_or_404(access.tables(request.user), key=key)
    versions = Version.objects.select_related("bot").in_bulk(filter(None, table.slots))
    bots = [versions[slot].bot if slot else None for slot in table.slots]
    opponent = next(filter(None, bots), None)
    conditions = table.conditions
    shape = shape_of(conditions.rules, len(bots), conditions.options)
    lobby = f"{reverse('play')}?{query(table.game_version)}"
    context: Json = {"table": table, "opponent": opponent, "is_together": len(shape.sides) == 1}
    context["name"] = opponent and plain_name(opponent.name)
    context["again"] = reverse("play-bot", args=[opponent.pk]) if opponent else lobby
    context["is_own"] = is_own = own_tables(request).filter(pk=table.pk).exists()
    if table.state == State.FINISHED:
        return render(
            request, "tables/replay.html", context | _replay_context(request, table, bots)
        )
    if not is_own:
        return render(request, "tables/occupied.html", context)
    remembered_guest(request)
    routes = "state", "move", "resign", "rematch"
    urls = {name: reverse(f"table-{name}", args=[key]) for name in routes}
    urls |= {
        "replay": f"{table.get_absolute_url()}?review",
        "lobby": lobby,
        "rules": f"{reverse('rules')}?{query(table.game_version)}",
    }
    data: Json = {"urls": urls, "headers": {"X-CSRFToken": get_token(request)}}
    data["advice"] = table.advice
    data["state"] = _state(table, 0)
    if not data["state"]["frames"]:  # a worker has yet to start the game's referee program
        response = render(request, "tables/starting.html", context)
        if table.is_open:
            response["Refresh"] = "1"
        return response
    return render(request, "tables/table.html", context | {"data": data})


@never_cache
def state(request: HttpRequest, key: str) -> HttpResponse:
    table = _own_table(request, key)
    if request.GET.get("revision") == str(table.revision):
        return HttpResponse(status=204)
    return _state_response(request, table)


@require_POST
def move(request: HttpRequest, key: str) -> HttpResponse:
    table = _own_table(request, key)
    if table.state == State.PERSON_TO_MOVE:
        with playing.stopping_on_game_error(table):
            body = request.body if request.content_type == "application/json" else b""
            answer = body[:MAX_ANSWER_BYTES].decode(errors="replace")
            turn, refusal = _by_rules(table, _answered, answer)
            if refusal:
                return JsonResponse(refusal)
            if turn and not table.store(turn):
                table.refresh_from_db()
    return _state_response(request, table)


@require_POST
def resign(request: HttpRequest, key: str) -> HttpResponse:
    playing.resign(table := _own_table(request, key))
    return _state_response(request, table)


def frames(request: HttpRequest, key: str, track: str, number: int) -> HttpResponse:
    table = get_object_or_404(access.tables(request.user).finished().defer("record"), key=key)
    if track not in public_tracks(len(table.slots)):
        raise Http404
    names = _names(table.replay) if track == STORY else []
    return part_response(request, table, track, number, names)


def replay(request: HttpRequest, key: str) -> HttpResponse:
    table = get_object_or_404(access.tables(request.user).finished(), key=key)
    response = HttpResponse(table.record, content_type="application/json")
    return as_download(response, f"game-{key}.json")


def export(request: HttpRequest, key: str, suffix: str) -> HttpResponse:
    table = get_object_or_404(access.tables(request.user).finished(), key=key)
    occasion = Occasion("Casual game", day=table.changed.date())
    return game_downloads.exported(table.replay, suffix, occasion, f"game-{key}")


def _own_table(request: HttpRequest, key: str) -> Table:
    return get_object_or_404(own_tables(request), key=key)


def _state_response(request: HttpRequest, table: Table) -> HttpResponse:
    return JsonResponse(_state(table, frames_wanted(request.GET.get("since", ""))))


def _state(table: Table, since: int) -> Json:
    with playing.stopping_on_game_error(table):
        data: Json = _by_rules(table, _shown, since)
        return data | {"revision": table.revision, "stopped": table.problem}
    raise Refused("The game's own code failed, so this game cannot be shown.")


def _by_rules(table: Table, work: Any, argument: object) -> Any:
    return turns.by_rules(table.game_version, work, table.record, table.seat, argument)


@turns.task
def _answered(version: int, record: str, seat: int, answer: str) -> tuple[turns.Turn | None, Json]:
    """The turn after it, if it was due, or else why it is not legal."""
    recording = turns.recording_of(version, record)
    try:
        is_made = play_answer(recording, seat, answer.encode())
    except IllegalAction as error:
        return None, refusal_data(error)
    return turns.turn_of(recording) if is_made else None, {}


@turns.task
def _shown(version: int, record: str, seat: int, since: int) -> Json:
    return live_data(turns.recording_of(version, record), seat, since)


def _names(replay: Replay) -> list[str]:
    return plain_names([player.name for player in replay.players])


def _replay_context(request: HttpRequest, table: Table, bots: list[Bot | None]) -> Json:
    replay = with_tidy_names(replay := table.replay, _names(replay))
    players = players_of(replay, [bot.get_absolute_url() if bot else None for bot in bots])
    data = page_data(replay.game, players) | tracks_of(table)
    data["title"] = " vs ".join(replay.names_by_side)
    data["playOn"] = play_on_form(request, reverse("table-play-on", args=[table.key]))
    data["review"] = review_offer(request, table)
    return {"data": data, "sides": replay.names_by_side, "export": EXPORTS.get(replay.game)}
