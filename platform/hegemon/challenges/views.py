from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from hegemon import access
from hegemon.accounts.models import User
from hegemon.bots.models import Bot
from hegemon.ladders.models import Ladder
from hegemon.matches.listing import GameFilter, list_games
from hegemon.refusals import Refused
from hegemon.web import UserRequest, login_required, submitted

from . import running
from .models import Challenge


class ChallengeForm(forms.Form):
    bot = forms.ModelChoiceField(Bot.objects.none(), label="Your bot", empty_label=None)
    ladder = forms.ModelChoiceField(
        Ladder.objects.none(), label="Table and clock", empty_label=None
    )
    deals = forms.IntegerField(
        min_value=1,
        max_value=running.MOST_DEALS,
        initial=5,
        help_text="Each is played once from every seat.",
    )

    def __init__(self, user: User, *arguments: Any) -> None:
        super().__init__(*arguments)
        choices = {
            "bot": access.own_bots(user).exclude(current=None),
            "ladder": access.ladders(user),
        }
        for name, queryset in choices.items():
            self.fields[name].queryset = queryset  # type: ignore[attr-defined]


@login_required
def new(request: UserRequest, bot_id: int) -> HttpResponse:
    opponent = get_object_or_404(access.bots(request.user), pk=bot_id)
    if opponent.current is None:
        raise Refused(f"{opponent} has no version that can play. Challenge another bot.")
    form = ChallengeForm(request.user, submitted(request))
    if form.is_valid():
        bot, ladder, deals = (form.cleaned_data[key] for key in ("bot", "ladder", "deals"))
        return redirect(
            running.challenge(request.user, bot.current, opponent.current, ladder, deals)
        )
    return render(request, "challenges/new.html", {"form": form, "opponent": opponent})


@require_POST
@login_required
def compare(request: UserRequest, bot_id: int, number: int) -> HttpResponse:
    bot = get_object_or_404(access.own_bots(request.user), pk=bot_id)
    version = get_object_or_404(bot.versions, number=number)
    return redirect(running.compare_with_previous(request.user, version))


def challenge(request: HttpRequest, challenge_id: int) -> HttpResponse:
    visible = Challenge.objects.filter(ladder__in=access.ladders(request.user))
    challenge = get_object_or_404(visible, pk=challenge_id)
    context = {
        "challenge": challenge,
        "is_owner": access.owns(request.user, challenge.challenger.bot),
        "games": list_games(request.user, GameFilter(series=challenge.series), None, 50),
    }
    return render(request, "challenges/challenge.html", context)


@require_POST
@login_required
def stop(request: UserRequest, challenge_id: int) -> HttpResponse:
    own = Challenge.objects.filter(challenger__bot__in=access.own_bots(request.user))
    challenge = get_object_or_404(own, pk=challenge_id)
    challenge.series.end()
    return redirect(challenge)
