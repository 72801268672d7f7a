"""Forms whose times are typed in a zone that the form names."""

import zoneinfo
from datetime import UTC, datetime
from functools import cache
from typing import Any

from django import forms
from django.utils import timezone

_YEARS = range(2000, 2200)


@cache
def zones() -> list[tuple[str, str]]:
    names = zoneinfo.available_timezones() - {"localtime", "Factory"}
    return [(name, name.replace("_", " ")) for name in sorted(names)]


class LocalTimeField(forms.DateTimeField):
    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        try:
            return super().to_python(value)
        except forms.ValidationError as error:
            if error.code != "ambiguous_timezone":
                raise
            raise forms.ValidationError(
                "The clocks change then, so this time is skipped or comes twice. "
                "Choose another time, or give it in UTC."
            ) from None

    def validate(self, value: datetime | None) -> None:
        super().validate(value)
        if value and value.year not in _YEARS:
            raise forms.ValidationError(f"Give a year from {_YEARS[0]} to {_YEARS[-1]}.")


class TimeZoneForm(forms.Form):
    """It comes in the contest's zone, and contests.js turns it to the reader's."""

    time_zone = forms.ChoiceField(choices=zones, help_text="The times here are in this zone.")

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        zone = self.initial.setdefault("time_zone", "UTC")
        self._before: dict[str, datetime] = {}
        for name, field in self.fields.items():
            if isinstance(field, LocalTimeField) and (moment := self.initial.get(name)):
                self._before[name] = moment
                self.initial[name] = timezone.make_naive(moment, zoneinfo.ZoneInfo(zone))
                field.widget.attrs["data-moment"] = moment.isoformat(timespec="seconds")
        if not self.is_bound:
            self.fields["time_zone"].widget.attrs["data-readers-zone"] = True

    def full_clean(self) -> None:
        zone = self.data.get(self.add_prefix("time_zone"))
        with timezone.override(zone if zone in dict(zones()) else UTC):
            super().full_clean()

    def clean(self) -> None:
        # The field shows no seconds. Saving it untouched must not move a deadline by them.
        for name, moment in self._before.items():
            if self.cleaned_data.get(name) == moment.replace(second=0, microsecond=0):
                self.cleaned_data[name] = moment
