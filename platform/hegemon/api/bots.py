from datetime import datetime
from typing import Any, BinaryIO, Literal, cast

from django.db import transaction
from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, FormEx, P, Query, Router, Schema, Status, UploadedFile
from pydantic import ConfigDict

from arena.reports.report import Report
from hegemon import access, submissions
from hegemon.bots import naming
from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Ladder
from hegemon.lib.http import absolute_url
from hegemon.lib.refusals import Refused
from hegemon.queries import source_files
from hegemon.queries.bot_activity import BotState, activity_of
from hegemon.queries.bot_summaries import resting_entries
from hegemon.uploads import owner_actions

from .auth import caller
from .openapi import NEEDS_TOKEN, returns_file
from .pagination import Page, Paging

router = Router()


class MeOut(Schema):
    username: str
    is_staff: bool


class VersionOut(Schema):
    number: int
    status: Literal["checking", "passed", "failed"]
    runtime: str
    digest: str
    packages: list[str] | None = Field(
        description="Its Python packages, as NAME==VERSION. Null until it is built."
    )
    uploaded: datetime
    commit: str = Field(description="The git commit that was uploaded. Only for its owner.")
    note: str = Field(description="Its author's words on it. Only for its owner.")
    notes: list[str] = Field(description="What unpacking changed. Only for its owner.")
    set_aside: str = Field(description="Why an earlier one plays in its place. Only for its owner.")
    report: Report | None = Field(description="Why its check failed. Only for its owner.")


class BotOut(Schema):
    id: int
    name: str
    game: str
    owner: str
    url: str
    contest: str | None
    withdrawn: bool
    source_is_public: bool
    current_version: int | None = Field(description="The number of the version that it plays with.")


class BotDetail(BotOut):
    state: BotState = Field(description="Whether it gets games now, or why not.")
    entry: str | None = Field(description="The version that its team is graded on. Only for them.")
    ladders: list[str]
    resting: dict[str, str] = Field(
        description="Why it rests, for each ladder. Only for its owner."
    )
    latest_version: VersionOut


class BotChanges(Schema):
    model_config = ConfigDict(extra="forbid")  # a misspelt field must not be silently ignored

    name: str | None = None
    withdrawn: bool | None = Field(None, description="False also wakes a resting bot.")
    source_is_public: bool | None = None
    current_version: int | None = Field(None, description="In a contest, this pins the entry.")
    ladders: list[str] | None = None


@router.get("/me", response=MeOut, openapi_extra=NEEDS_TOKEN)
def me(request: HttpRequest) -> object:
    """The user that this token belongs to."""
    return caller(request)


@router.post("/bots", response={201: BotDetail}, openapi_extra=NEEDS_TOKEN)
def upload_bot(
    request: HttpRequest,
    name: Form[str],
    file: File[UploadedFile],
    ladders: Form[str] = "",
    contest: Form[str] = "",
    game: Form[str] = "",
    commit: FormEx[str, P(pattern=r"^([0-9a-f]{7,64}(-dirty)?)?$")] = "",
    note: FormEx[str, P(max_length=2000)] = "",
) -> Status[dict[str, Any]]:
    """Upload a bot, or a new version of the one that you own by this name.

    It enters the open ladders once its check passes, or those whose slugs `ladders` lists, with
    commas between. Given a contest's slug, it is your team's and plays only there. Follow the
    check at `/bots/{id}/versions/{number}`.

    `game` is a name from `/hosted-games`. By default it is that of the contest or the ladders,
    or else the one in the bot's `hegemon.toml`, or else the site's only or default game.
    """
    user, content, file_name = caller(request), cast(BinaryIO, file), file.name or ""
    if len(request.FILES.getlist("file")) > 1:
        raise Refused("Send one `file`. If the bot has several, pack them in a zip or a tar.")
    if not contest and "contest" in request.POST:  # perhaps an unset shell variable
        raise Refused("`contest` is empty. Give its slug, or leave it out for the open ladders.")
    version = submissions.upload(
        user,
        name,
        content,
        file_name,
        contest=submissions.find_contest(user, contest) if contest else None,
        ladders=_open_ladders(ladders.replace(",", " ").split()),
        game=game,
    )
    owner_actions.describe(version, commit, note)
    return Status(201, _detail(request, version.bot, version))


@router.get("/bots", response=Page[BotOut])
def list_bots(
    request: HttpRequest, paging: Query[Paging], mine: bool = False, name: str = ""
) -> dict[str, Any]:
    """All the bots that you may see, oldest first; with `mine`, those that you may change.

    `name` keeps only the bots of that name.
    """
    bots = access.own_bots(caller(request)) if mine else access.bots(request.user)
    page = paging.of(request, bots.filter(name__iexact=name) if name else bots)
    return page | {"items": [_summary(request, bot) for bot in page["items"]]}


@router.get("/bots/{int:bot_id}", response=BotDetail)
def get_bot(request: HttpRequest, bot_id: int) -> dict[str, Any]:
    """A bot, with its latest upload."""
    return _detail(request, get_object_or_404(access.bots(request.user), pk=bot_id))


@router.patch("/bots/{int:bot_id}", response=BotDetail, openapi_extra=NEEDS_TOKEN)
@transaction.atomic
def change_bot(request: HttpRequest, bot_id: int, changes: BotChanges) -> dict[str, Any]:
    """Rename or withdraw your bot, choose its version or its ladders, or publish its source.

    All the changes are made, or none.
    """
    bot = get_object_or_404(access.own_bots(caller(request)), pk=bot_id)
    ladders = None if changes.ladders is None else _open_ladders(changes.ladders)
    if bot.contest:
        bot.contest.lock()  # a contest's lock always comes before its teams' and bots'
    if changes.name is not None:
        naming.rename(bot, changes.name)
    if changes.current_version is not None:
        version = get_object_or_404(bot.versions, number=changes.current_version)
        submissions.play_version(caller(request), version)
    if ladders is not None:
        owner_actions.choose_ladders(bot, ladders)
    if changes.source_is_public is not None:
        owner_actions.publish_source(bot, changes.source_is_public)
    if changes.withdrawn is not None:
        (owner_actions.withdraw if changes.withdrawn else owner_actions.enter)(bot)
    return get_bot(request, bot_id)


@router.get("/bots/{int:bot_id}/versions", response=Page[VersionOut])
def list_versions(request: HttpRequest, bot_id: int, paging: Query[Paging]) -> dict[str, Any]:
    """A bot's versions, oldest first."""
    bot = get_object_or_404(access.bots(request.user), pk=bot_id)
    page, private = paging.of(request, bot.versions.all()), access.may_inspect(request.user, bot)
    return page | {"items": [_version(version, private=private) for version in page["items"]]}


@router.get("/bots/{int:bot_id}/versions/{int:number}", response=VersionOut)
def get_version(request: HttpRequest, bot_id: int, number: int) -> dict[str, Any]:
    """A version and the outcome of its check."""
    bot = get_object_or_404(access.bots(request.user), pk=bot_id)
    version = get_object_or_404(bot.versions, number=number)
    return _version(version, private=access.may_inspect(request.user, bot))


@router.get(
    "/bots/{int:bot_id}/versions/{int:number}/source", openapi_extra=returns_file("application/zip")
)
def get_source(request: HttpRequest, bot_id: int, number: int) -> FileResponse:
    """A version's files, if the bot is yours or its owner has published them."""
    bot = get_object_or_404(access.bots(request.user), pk=bot_id)
    return source_files.download(request.user, get_object_or_404(bot.versions, number=number))


def _open_ladders(slugs: list[str]) -> list[Ladder]:
    known = {ladder.slug: ladder for ladder in Ladder.objects.open()}
    if not known.keys() >= set(slugs):
        raise Refused(f"Choose among the open ladders: {', '.join(known)}.")
    return [known[slug] for slug in slugs]


def _summary(request: HttpRequest, bot: Bot) -> dict[str, Any]:
    return {
        "id": bot.pk,
        "name": bot.name,
        "game": bot.game_id,
        "owner": bot.owner_name,
        "url": absolute_url(request, bot.get_absolute_url()),
        "contest": bot.contest.slug if bot.contest else None,
        "withdrawn": bot.withdrawn,
        "source_is_public": bot.source_is_public,
        "current_version": bot.current.number if bot.current else None,
    }


def _detail(request: HttpRequest, bot: Bot, latest: Version | None = None) -> dict[str, Any]:
    ladders = access.ladders(request.user).filter(bots=bot)
    entry = submissions.team_entry(request.user, bot)
    return _summary(request, bot) | {
        "state": activity_of(request.user, bot).state,
        "entry": str(entry) if entry else None,
        "ladders": list(ladders.values_list("slug", flat=True)),
        "resting": {
            entry.ladder.slug: entry.rest_reason for entry in resting_entries(request.user, bot)
        },
        "latest_version": _version(
            latest or bot.versions.latest("number"), private=access.may_inspect(request.user, bot)
        ),
    }


def _version(version: Version, *, private: bool) -> dict[str, Any]:
    public = {name: getattr(version, name) for name in VersionOut.model_fields}
    hidden: dict[str, Any] = {
        "notes": [],
        "report": None,
        "set_aside": "",
        "commit": "",
        "note": "",
    }
    return public if private else public | hidden
