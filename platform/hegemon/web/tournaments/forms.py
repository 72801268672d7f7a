from functools import cached_property, partial
from typing import Any

from django import forms
from django.db.models.functions import Lower
from django.http import QueryDict

from arena.tournaments.plan import (
    DEFAULT_CASES,
    DEFAULT_DEALS,
    MAX_DEALS,
    MAX_ROUNDS,
    Format,
    formats_for,
)
from hegemon import access
from hegemon.accounts.models import User
from hegemon.contests import finals
from hegemon.contests.models import Contest
from hegemon.games.models import HostedGame
from hegemon.ladders.models import Ladder
from hegemon.tournaments import entrants
from hegemon.tournaments.announcing import Announcement
from hegemon.tournaments.models import FORMAT_NAMES
from hegemon.web.contests.forms import LineField
from hegemon.web.templatetags.hosted_games import with_game

_FORMATS = {
    Format.ROUND_ROBIN: "Round robin: everyone plays everyone. Best for grades.",
    Format.SWISS: "Swiss: a few rounds, between bots with similar scores. For many bots.",
    Format.KNOCKOUT: "Knockout: two entries in each tie, seeded from the ladder.",
}
_CHOSEN = {"chosen": "Bots that I choose"}
_IN_A_CONTEST = {
    "final": "The final: each team's frozen entry",
    "rehearsal": "A rehearsal: each team's entry as it is now",
} | _CHOSEN
_IN_THE_OPEN = {"ladder": "Every bot on that ladder"} | _CHOSEN


class TournamentForm(forms.Form):
    name = LineField(max_length=100, required=False, help_text="Optional.")
    ladder = forms.ModelChoiceField(
        Ladder.objects.open(), label="Table and clock, as on the ladder", empty_label=None
    )
    who = forms.ChoiceField(label="Who plays", widget=forms.RadioSelect)
    bots = forms.TypedMultipleChoiceField(
        coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )
    format = forms.TypedChoiceField(
        choices=_FORMATS, coerce=Format, initial="round-robin", widget=forms.RadioSelect
    )
    rounds = forms.IntegerField(
        min_value=1,
        max_value=MAX_ROUNDS,
        required=False,
        help_text="Leave it empty to choose by the number of bots.",
    )
    deals = forms.IntegerField(
        label="Deals for each table",
        min_value=1,
        max_value=MAX_DEALS,
        initial=DEFAULT_DEALS,
        help_text="Four times as many halve the error.",
    )
    pairs = forms.BooleanField(
        label="Also show how each pair of entries does together. It changes no rank.",
        required=False,
    )

    def __init__(self, user: User, contest: Contest | None, data: QueryDict | None) -> None:
        """With no data it is bound to its defaults, so that it always has an estimate."""
        self.contest = contest
        super().__init__(self._defaults() if data is None else data)
        bots = access.tournament_bots(user, contest).select_related("current__bot")
        games = list(HostedGame.objects.all())
        names_game = len(games) > 1 and not contest
        choices = {
            "who": _IN_A_CONTEST if contest else _IN_THE_OPEN,
            "bots": {
                bot.pk: (str(bot) if bot.is_house else f"{bot.current}, by {bot.owner_name}")
                + f" ({bot.game_id})" * names_game
                for bot in bots.order_by(Lower("name"), "id")
            },
        }
        for name, offered in choices.items():
            self.fields[name].choices = offered  # type: ignore[attr-defined]
        if contest:
            del self.fields["ladder"]
            offered = {each: _FORMATS[each] for each in formats_for(contest.ladder.shape)}
            self.fields["format"].choices = offered  # type: ignore[attr-defined]
            if not contest.ladder.has_rivals:
                self.fields["format"].widget = forms.HiddenInput()
                self.fields["deals"].label = "Cases"
        else:
            self.fields["ladder"].label_from_instance = partial(with_game, games=games)  # type: ignore[attr-defined]

    @property
    def chosen_ladder(self) -> Ladder:
        ladder: Ladder = self.contest.ladder if self.contest else self.cleaned_data["ladder"]
        return ladder

    @cached_property
    def field(self) -> entrants.Entrants:
        """Raises Refused if it is too soon for a final."""
        who = self.cleaned_data["who"]
        if who == "chosen":
            return entrants.of_bots(self.cleaned_data["bots"], self.chosen_ladder)
        if self.contest is None:
            return entrants.of_ladder(self.chosen_ladder)
        is_frozen = who == "final" and not self.must_wait
        return (finals.frozen_entries if is_frozen else finals.current_entries)(self.contest)

    @cached_property
    def must_wait(self) -> bool:
        return self.contest is not None and self.terms.is_final and finals.must_wait(self.contest)

    @property
    def terms(self) -> Announcement:
        name, who, kind = (self.cleaned_data[key] for key in ("name", "who", "format"))
        ladder, usual_name = self.chosen_ladder, FORMAT_NAMES[kind]
        if not ladder.has_rivals:  # the page then hides the formats
            kind, usual_name = Format.ROUND_ROBIN, "Tournament"
        usual_name = who.capitalize() if who in ("final", "rehearsal") else usual_name
        pairs = self.cleaned_data["pairs"] and ladder.is_cooperative
        rounds = self.cleaned_data["rounds"] if kind == Format.SWISS else None
        return Announcement(
            name or usual_name, kind, self.cleaned_data["deals"], rounds, who == "final", pairs
        )

    def _defaults(self) -> dict[str, Any]:
        defaults = {name: field.initial for name, field in self.base_fields.items()}
        if self.contest is None:
            return defaults | {"who": "ladder", "ladder": Ladder.objects.open().first()}
        if not self.contest.ladder.has_rivals:
            defaults["deals"] = DEFAULT_CASES
        return defaults | {"who": "final" if self.contest.phase == "closed" else "rehearsal"}


class RulingForm(forms.Form):
    reason = LineField(max_length=300, help_text="It is shown in the table and in the archive.")
