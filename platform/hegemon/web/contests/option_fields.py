"""A form field for each of a game's options."""

import json
from typing import Any

from django import forms

from engine.game import Game, InvalidSetup
from hegemon.games.options import as_text


class OptionField(forms.CharField):
    """Left empty, it has the game's default value."""

    def __init__(self, rules: type[Game], key: str, initial: object) -> None:
        self._rules, self._key, self._default = rules, key, rules.all_options()[key]
        is_switch = isinstance(self._default, bool)
        super().__init__(
            label=f"Option: {key}",
            help_text=f"The game's default is {as_text(self._default)}.",
            initial=as_text(initial),
            required=False,
            widget=forms.Select(choices=[(x, x) for x in ("false", "true")]) if is_switch else None,
        )

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        if not text or isinstance(self._default, str):
            return text or self._default
        try:
            value = json.loads(text, parse_constant=str)
        except (ValueError, RecursionError):
            value = text
        try:
            return self._rules.all_options({self._key: value})[self._key]
        except (InvalidSetup, ValueError, RecursionError) as error:
            raise forms.ValidationError(f"This does not fit: {error}.") from None
