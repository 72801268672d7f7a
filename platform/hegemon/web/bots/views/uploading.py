import re
from collections.abc import Collection
from datetime import datetime
from http import HTTPStatus

from django.conf import settings
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from arena.bundles import prompt_files
from arena.starters import offered, starter_files
from hegemon import submissions
from hegemon.bots.languages import PROMPT, TITLES
from hegemon.bots.models import Bot, Version
from hegemon.contests import entering
from hegemon.contests.models import Contest
from hegemon.games.models import GameVersion, HostedGame
from hegemon.lib.refusals import Refused
from hegemon.queries import source_files
from hegemon.queries.bot_activity import activity_of
from hegemon.queries.source_files import OpenFile
from hegemon.uploads.receiving import NameInUse
from hegemon.web.bots.forms import MAX_PASTED_LENGTH, UploadForm, editor_languages
from hegemon.web.shortcuts import UserRequest, chosen_version, login_required, submitted
from hegemon_kit.games import DEFAULT_GAME

from .common import own_bot


@login_required
def upload(request: UserRequest) -> HttpResponse:
    """Takes ?game=, ?contest=, ?name=, or ?bot=ID with the &version=N and &path=FILE to edit."""
    bot, contest = _destination(request)
    models = contest.ladder.model_names if contest else settings.MODELS
    runtimes = editor_languages(contest.languages if contest else TITLES, models)
    game_version = _game_version(request, bot, contest)
    starters, data = _starters(runtimes, game_version.source), submitted(request)
    draft = _version_to_start_from(request, bot) if bot else None
    edited = _file_to_edit(request, draft) if draft else None
    initial = _initial(request, draft, edited, starters) if data is None else {}
    form, status = UploadForm(runtimes, data, request.FILES or None, initial=initial), HTTPStatus.OK
    form.offer_only(game_version.game_id)
    is_name_in_use = False
    if form.is_valid():
        try:
            version = submissions.upload(
                request.user,
                form.cleaned_data["name"],
                *form.upload(draft, request.GET.get("path")),
                bot=bot,
                contest=contest,
                ladders=form.cleaned_data["ladders"],
                may_replace=form.cleaned_data["replace"],
                game=None if bot or contest else request.GET.get("game"),
            )
            return redirect(version)
        except Refused as refusal:
            form.add_error(None, str(refusal))
            status, is_name_in_use = refusal.status, isinstance(refusal, NameInUse)

    most_mib = settings.BUNDLE_LIMITS.upload_mib
    context = {
        "form": form,
        "bot": bot,
        "game_version": game_version,
        # Unless the person has chosen a game, or the site has no default, the bot may choose.
        "names_game": "game" in request.GET
        or (game_version.game_id != DEFAULT_GAME and HostedGame.objects.count() > 1),
        "activity": bot and activity_of(request.user, bot),
        "draft": draft,
        "edited": edited,
        "is_name_in_use": is_name_in_use,
        "contest": contest,
        "deadline": contest and _deadline(request, contest),
        "now": timezone.now(),
        "open_contests": entering.contests_open_to(request.user),
        "starters": starters,
        "most_mib": min(most_mib, contest.upload_mib) if contest else most_mib,
        "most_pasted": MAX_PASTED_LENGTH,
    }
    return render(request, "bots/upload.html", context, status=status)


def _destination(request: UserRequest) -> tuple[Bot | None, Contest | None]:
    if "bot" in request.GET:
        bot = own_bot(request, _number(request.GET["bot"]))
        return bot, bot.contest
    slug = request.GET.get("contest")
    contest = None if slug is None else submissions.find_contest(request.user, slug)
    game = None if contest else chosen_version(request).game_id
    return submissions.find_bot(request.user, contest, request.GET.get("name", ""), game), contest


def _game_version(request: UserRequest, bot: Bot | None, contest: Contest | None) -> GameVersion:
    if contest:
        return contest.ladder.game_version
    return (bot.game if bot else chosen_version(request).game).current


def _deadline(request: UserRequest, contest: Contest) -> datetime:
    team = contest.registrations.filter(team__members=request.user).first()
    return (team or contest).deadline


def _number(text: str) -> int:
    if not re.fullmatch("[0-9]{1,18}", text):
        raise Http404
    return int(text)


def _starters(runtimes: Collection[str], game: str) -> dict[str, str]:
    code = {
        name: starter_files(name, game)[starter.source].decode()
        for name, starter in offered(game).items()
        if name in runtimes
    }
    return code | {name: prompt_files.STARTER for name in runtimes if name.startswith(PROMPT)}


def _version_to_start_from(request: UserRequest, bot: Bot) -> Version:
    if "version" in request.GET:
        return get_object_or_404(bot.versions, number=_number(request.GET["version"]))
    return bot.versions.latest("number")


def _file_to_edit(request: UserRequest, draft: Version) -> OpenFile | None:
    try:
        return source_files.editable_file(draft, request.GET.get("path"))
    except KeyError:
        raise Http404 from None


def _initial(
    request: UserRequest, draft: Version | None, edited: OpenFile | None, starters: dict[str, str]
) -> dict[str, str]:
    if draft is None:
        language, code = next(iter(starters.items()), ("", ""))
        return {"name": request.GET.get("name", ""), "language": language, "code": code}
    # Never the starter: one careless click would put it in the place of a real bot.
    code = (edited.text if edited else None) or ""
    language = f"{PROMPT}:{draft.model}" if draft.runtime == PROMPT else draft.runtime
    return {"name": draft.bot.name, "language": language, "code": code}
