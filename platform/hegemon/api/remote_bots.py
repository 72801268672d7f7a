from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from ninja import Field, Router, Schema, Status
from pydantic import ConfigDict

from arena.players import protocol
from hegemon.lib.http import absolute_url
from hegemon.lib.refusals import Refused
from hegemon.remote.models import MAX_MATCHES, Connection, Message
from hegemon.uploads import connecting

from .auth import OptionalToken, caller
from .openapi import NEEDS_TOKEN

router = Router()

# A quick bot makes two calls for each move, and would reach the limit in seconds.
_in_play = OptionalToken(limits_users=False)
_ANSWER = {
    "requestBody": {
        "required": True,
        "content": {"application/json": {"schema": {"type": "object"}}},
    }
}


class Connecting(Schema):
    model_config = ConfigDict(extra="forbid")

    name: str
    game: str = Field("", description="By default, the site's only or default game.")
    version: str = Field(
        "", pattern="^[!-~]{0,64}$", description="Any label. Another one makes a new version."
    )
    ladders: list[str] = Field([], description="By default, all of the game's remote ladders.")
    matches: int = Field(1, ge=1, le=MAX_MATCHES, description="How many it plays at a time.")


class ConnectionOut(Schema):
    key: str
    bot_id: int
    name: str
    version: int
    url: str
    ladders: list[str]
    grace_seconds: int = Field(description="How long it may be away, in each game.")
    matches: list[int] = Field(description="Its matches that are not over.")


class MessageOut(Schema):
    id: int
    match: int
    seat: str = Field(description="Messages with the same text here go to one run of the bot.")
    message: dict[str, Any]


class MessagesOut(Schema):
    items: list[MessageOut]


@router.post("/connections", response={201: ConnectionOut}, openapi_extra=NEEDS_TOKEN)
def connect(request: HttpRequest, terms: Connecting) -> Status[dict[str, Any]]:
    """Enter a bot that runs on your machine, or take over from its earlier connection."""
    connection = connecting.connect(
        caller(request), terms.name, terms.game, terms.version, terms.matches, terms.ladders
    )
    return Status(201, get_connection(request, connection.key))


@router.get("/connections/{key}", response=ConnectionOut, openapi_extra=NEEDS_TOKEN)
def get_connection(request: HttpRequest, key: str) -> dict[str, Any]:
    """The connection, with its matches."""
    bot = (connection := _own(request, key)).bot
    assert bot.current
    return {
        "key": key,
        "bot_id": bot.pk,
        "name": bot.name,
        "version": bot.current.number,
        "url": absolute_url(request, bot.get_absolute_url()),
        "ladders": list(bot.ladders.values_list("slug", flat=True)),
        "grace_seconds": settings.REMOTE_GRACE_SECONDS,
        "matches": list(connecting.matches_of(connection).values_list("pk", flat=True)),
    }


@router.delete("/connections/{key}", response=ConnectionOut, openapi_extra=NEEDS_TOKEN)
def leave(request: HttpRequest, key: str) -> dict[str, Any]:
    """Take no more matches. Go on answering until `matches` is empty, or they are forfeited."""
    connecting.leave(_own(request, key))
    return get_connection(request, key)


@router.get(
    "/connections/{key}/messages", response=MessagesOut, auth=_in_play, openapi_extra=NEEDS_TOKEN
)
def list_messages(request: HttpRequest, key: str, known: str = "") -> HttpResponse:
    """The messages that await an answer, but for those whose ids `known` lists, with commas.

    If there are none, the request waits up to 25 seconds. Asking is what keeps a bot connected.
    """
    connecting.note_sign_of_life(connection := _own(request, key))
    rows = Message.objects.open().filter(bot=connection.pk).order_by("pk")
    fields = "pk", "match", "rotation", "seat", "body", "is_unfetched_start"
    items, skipped = [], set(known.split(","))
    for pk, match, rotation, seat, body, is_unfetched_start in rows.values_list(*fields):
        if is_unfetched_start and not rows.filter(pk=pk).update(is_unfetched_start=False):
            continue  # The worker has just given up on it.
        if str(pk) not in skipped:
            where = f'"match":{match},"seat":"{match}-{rotation}-{seat}"'
            items.append(f'{{"id":{pk},{where},"message":{body}}}')
    return HttpResponse(f'{{"items":[{",".join(items)}]}}', "application/json")


@router.post(
    "/connections/{key}/messages/{int:message_id}",
    response={204: None},
    auth=_in_play,
    openapi_extra=NEEDS_TOKEN | _ANSWER,
)
def answer_message(request: HttpRequest, key: str, message_id: int) -> HttpResponse:
    """Send the bot's answer, as one JSON object. Only a message's first answer counts."""
    connection = _own(request, key)
    if len(request.body) > (most := 2 * protocol.MAX_LINE_BYTES):
        raise Refused(
            f"An answer may have {most // 1024} KiB.", HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        )
    if protocol.parse_object(request.body) is None:
        raise Refused('Send one JSON object in UTF-8, such as {"action": 3}.')
    own = Message.objects.filter(pk=message_id, bot=connection.pk, is_unfetched_start=False)
    own.settle(request.body.decode())
    return HttpResponse(status=204)


def _own(request: HttpRequest, key: str) -> Connection:
    own = Connection.objects.filter(key=key, bot__owner__members=caller(request))
    for connection in own if key.isalnum() else ():
        return connection
    text = "You have no such connection. If the bot was connected again, the later one plays."
    raise Refused(text, HTTPStatus.NOT_FOUND)
