from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from hegemon import submissions
from hegemon.bots import naming
from hegemon.lib.refusals import Refused
from hegemon.queries.bot_activity import activity_of
from hegemon.uploads import owner_actions
from hegemon.web.bots.forms import LaddersForm, NameForm
from hegemon.web.shortcuts import UserRequest, login_required

from .common import own_bot, render_for


@login_required
def settings(request: UserRequest, bot_id: int) -> HttpResponse:
    bot = own_bot(request, bot_id)
    form = LaddersForm(initial={"ladders": bot.ladders.all()})
    form.offer_only(bot.game_id)
    name_form = NameForm(initial={"name": bot.name})
    return render_for(request, bot, "bots/settings.html", form=form, name_form=name_form)


@require_POST
@login_required
def rename(request: UserRequest, bot_id: int) -> HttpResponse:
    bot = own_bot(request, bot_id)
    try:
        naming.rename(bot, request.POST.get("name", ""))
        messages.success(request, f"Its name is now {bot}.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("bot-settings", bot.pk)


@require_POST
@login_required
def withdraw(request: UserRequest, bot_id: int) -> HttpResponse:
    bot = own_bot(request, bot_id)
    owner_actions.withdraw(bot)
    messages.success(request, f"{bot} is off the ladders. Its results stay.")
    return redirect(bot)


@require_POST
@login_required
def enter(request: UserRequest, bot_id: int) -> HttpResponse:
    bot = own_bot(request, bot_id)
    owner_actions.enter(bot)
    _say_what_plays(request, bot_id)
    return redirect(bot)


@require_POST
@login_required
def choose_ladders(request: UserRequest, bot_id: int) -> HttpResponse:
    bot, form = own_bot(request, bot_id), LaddersForm(request.POST)
    if not form.is_valid():
        raise Refused("That is not an open ladder. Reload the bot's page and choose again.")
    owner_actions.choose_ladders(bot, form.cleaned_data["ladders"])
    _say_what_plays(request, bot_id, "A new table size is checked before the bot plays it.")
    return redirect("bot-settings", bot.pk)


@require_POST
@login_required
def publish(request: UserRequest, bot_id: int) -> HttpResponse:
    bot, public = own_bot(request, bot_id), "public" in request.POST
    owner_actions.publish_source(bot, public)
    messages.success(request, f"The source of {bot} is {'public' if public else 'private'}.")
    return redirect("bot-settings", bot.pk)


@require_POST
@login_required
def play_version(request: UserRequest, bot_id: int, number: int) -> HttpResponse:
    bot = own_bot(request, bot_id)
    version = get_object_or_404(bot.versions, number=number)
    submissions.play_version(request.user, version)
    pinned = f"{version} is pinned as your team's entry, so later uploads do not replace it."
    _say_what_plays(request, bot_id, pinned if bot.contest else "")
    return redirect(bot)


def _say_what_plays(request: UserRequest, bot_id: int, more: str = "") -> None:
    activity = activity_of(request.user, own_bot(request, bot_id))
    messages.success(request, f"{activity} {more}".strip())
