from typing import Any

from django import forms
from django.db.models import Q, QuerySet

from hegemon import access
from hegemon.accounts.models import User
from hegemon.bots.models import Bot
from hegemon.challenges.running import DEFAULT_DEALS, MAX_DEALS

_LEADERS_OFFERED = 20


class _BotField(forms.ModelChoiceField[Bot]):
    def label_from_instance(self, obj: Bot) -> str:
        return obj.full_name


class ChallengeForm(forms.Form):
    """Starts from one bot's page, and asks for the other: an opponent, or one of the user's own."""

    deals = forms.IntegerField(
        min_value=1,
        max_value=MAX_DEALS,
        initial=DEFAULT_DEALS,
        help_text="For each, your bot plays one game on every side.",
    )

    def __init__(self, user: User, known: Bot, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.known, self.is_own = known, access.owns(user, known)
        own = access.own_bots(user).filter(game=known.game_id)
        if not known.is_house:
            own = own.filter(owner__registration__contest=known.contest)
        others = _likely_opponents(user, known, own) if self.is_own else own
        self.others = others.exclude(current=None).exclude(pk=known.pk).order_by("name", "pk")
        label = "Opponent" if self.is_own else "Your bot"
        self.fields["bot"] = _BotField(self.others, label=label, empty_label=None)

        entered = Q(is_open=True) | Q(practice_for__registrations__team__members=user)
        ladders = access.ladders_to_play(user, known).filter(entered).distinct()
        self.fields["ladder"] = forms.ModelChoiceField(
            ladders, label="Table and clock", empty_label=None
        )
        self.order_fields(["bot", "ladder", "deals"])

    def sides(self) -> tuple[Bot, Bot]:
        """The challenger, and its opponent."""
        chosen = self.cleaned_data["bot"]
        return (self.known, chosen) if self.is_own else (chosen, self.known)


def _likely_opponents(user: User, bot: Bot, own: QuerySet[Bot]) -> QuerySet[Bot]:
    leaders = [
        leader
        for ladder in bot.ladders.all()
        for leader in access.standings(user, ladder).values_list("entry__version__bot", flat=True)[
            :_LEADERS_OFFERED
        ]
    ]
    rules = bot.contest.ladder.game_version if bot.contest else bot.game.current
    house = Bot.objects.house_of(rules).values("pk")
    return access.bots(user).filter(
        Q(pk__in=house) | Q(pk__in=leaders) | Q(pk__in=own.values("pk"))
    )
