from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from hegemon import access
from hegemon.ladders.models import Ladder
from hegemon.matches.listing import GameFilter, list_games
from hegemon.refusals import Refused
from hegemon.web import UserRequest, login_required, submitted

from . import choices, uploads
from .forms import LaddersForm, UploadForm
from .models import Version


@login_required
def my_bots(request: UserRequest) -> HttpResponse:
    return render(request, "bots/mine.html", {"bots": access.own_bots(request.user).order_by("pk")})


@login_required
def upload(request: UserRequest) -> HttpResponse:
    name = request.GET.get("name", "")
    bot = access.own_bots(request.user).filter(name=name).first()
    initial = {"name": name, "ladders": bot.ladders.all() if bot else Ladder.objects.open()}
    form, status = UploadForm(submitted(request), request.FILES or None, initial=initial), 200
    if form.is_valid():
        name, file, ladders = (form.cleaned_data[key] for key in ("name", "file", "ladders"))
        try:
            version = uploads.upload(request.user, name, file, file.name, ladders=ladders or None)
        except Refused as refusal:
            form.add_error(None, str(refusal))
            status = refusal.status
        else:
            return redirect(version)
    return render(request, "bots/upload.html", {"form": form}, status=status)


def bot(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = get_object_or_404(access.bots(request.user), pk=bot_id)
    ladders = access.ladders(request.user).filter(entries__version__bot=bot).distinct()
    context = {
        "bot": bot,
        "is_owner": access.owns(request.user, bot),
        "ratings": [
            rating
            for ladder in ladders
            for rating in access.standings(request.user, ladder).filter(entry__version__bot=bot)
        ],
        "versions": bot.versions.order_by("-number"),
        "games": list_games(request.user, GameFilter(bot=bot), None, 20),
        "ladders_form": LaddersForm(initial={"ladders": bot.ladders.all()}),
    }
    return render(request, "bots/bot.html", context)


def version(request: HttpRequest, bot_id: int, number: int) -> HttpResponse:
    version = _version(request, bot_id, number)
    bot = version.bot
    context = {
        "bot": bot,
        "version": version,
        "is_owner": access.owns(request.user, bot),
        "may_inspect": access.may_inspect(request.user, bot),
        "may_read_source": access.may_read_source(request.user, bot),
        "games": list_games(request.user, GameFilter(bot=bot, version=version), None, 5),
    }
    return render(request, "bots/version.html", context)


def source(request: HttpRequest, bot_id: int, number: int) -> FileResponse:
    version = _version(request, bot_id, number)
    if not access.may_read_source(request.user, version.bot):
        raise PermissionDenied("This bot's owner has not published its source.")
    if not version.source:
        raise Http404
    name = f"bot-{bot_id}-v{number}.zip"
    return FileResponse(version.source.open("rb"), as_attachment=True, filename=name)


@require_POST
@login_required
def withdraw(request: UserRequest, bot_id: int) -> HttpResponse:
    bot = get_object_or_404(access.own_bots(request.user), pk=bot_id)
    choices.withdraw(bot)
    messages.success(request, f"{bot} is off the ladders. Its results stay.")
    return redirect(bot)


@require_POST
@login_required
def enter(request: UserRequest, bot_id: int) -> HttpResponse:
    bot = get_object_or_404(access.own_bots(request.user), pk=bot_id)
    choices.enter(bot)
    messages.success(request, f"{bot} is playing again.")
    return redirect(bot)


@require_POST
@login_required
def choose_ladders(request: UserRequest, bot_id: int) -> HttpResponse:
    bot = get_object_or_404(access.own_bots(request.user), pk=bot_id)
    form = LaddersForm(request.POST)
    if not form.is_valid():
        raise Refused("That is not an open ladder. Reload the bot's page and choose again.")
    choices.choose_ladders(bot, form.cleaned_data["ladders"])
    messages.success(request, "Saved. A new table size is checked before the bot plays it.")
    return redirect(bot)


@require_POST
@login_required
def play_version(request: UserRequest, bot_id: int, number: int) -> HttpResponse:
    bot = get_object_or_404(access.own_bots(request.user), pk=bot_id)
    choices.play_version(get_object_or_404(bot.versions, number=number))
    messages.success(request, f"Version {number} plays from now on.")
    return redirect(bot)


def _version(request: HttpRequest, bot_id: int, number: int) -> Version:
    bot = get_object_or_404(access.bots(request.user), pk=bot_id)
    return get_object_or_404(bot.versions, number=number)
