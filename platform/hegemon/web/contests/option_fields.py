"""A form field for each of a game's options."""

import json
from typing import Any

from django import forms

from hegemon.games.models import as_text
from hegemon_kit.game import Game
from hegemon_kit.rules import InvalidSetup


class OptionField(forms.CharField):
    """Left empty, it has the game's default value."""

    def __init__(self, rules: type[Game], key: str, initial: object) -> None:
        self._rules, self._key, self._default = rules, key, rules.all_options()[key]
        widget: forms.Widget | None = None
        if isinstance(self._default, bool):
            widget = forms.Select(choices=[(x, x) for x in ("false", "true")])
        elif "\n" in as_text(self._default):  # such as a map
            widget = forms.Textarea({"rows": 6})
        super().__init__(
            label=f"Option: {key}",
            help_text=f"The game's default is {as_text(self._default)}.",
            initial=as_text(initial),
            required=False,
            widget=widget,
        )

    def clean(self, value: Any) -> Any:
        text = super().clean(value).replace("\r\n", "\n")
        if not text or text == as_text(self._default).strip():
            return self._default
        if isinstance(self._default, str):
            return text
        try:
            value = json.loads(text, parse_constant=str)
        except (ValueError, RecursionError):
            value = text
        try:
            return self._rules.all_options({self._key: value})[self._key]
        except (InvalidSetup, ValueError, RecursionError) as error:
            raise forms.ValidationError(f"This does not fit: {error}.") from None
