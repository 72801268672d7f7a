"""Forms for a learning platform's download, and for what it does not say."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from django import forms
from django.conf import settings
from django.utils import timezone

from hegemon.contests.loading import Answers, LoadedAttempt
from hegemon.contests.models import Contest, Submission, Timing

from .time_zone_forms import LocalTimeField, TimeZoneForm


class DownloadForm(forms.Form):
    file = forms.FileField(
        label="Zip of submissions",
        help_text=f"Up to {settings.BUNDLE_LIMITS.upload_mib} MiB. Split a larger one into parts.",
    )


class LoadForm(forms.Form):
    is_on_time = forms.BooleanField(
        label="All of these were handed in on time",
        required=False,
        help_text="The download gives no times. If any was late, leave this empty: the site then "
        "asks about each.",
    )
    age = forms.ChoiceField(
        label="Some students' files differ from those loaded before. This download is",
        choices=[("newer", "Newer"), ("older", "Older")],
        widget=forms.RadioSelect,
    )

    def __init__(self, data: Any, rows: Sequence[LoadedAttempt]) -> None:
        super().__init__(data)
        if not any(row.is_news and row.lacks_time for row in rows):
            del self.fields["is_on_time"]
        if not any(row.replaces for row in rows):
            del self.fields["age"]

    @property
    def answers(self) -> Answers:
        sent = self.cleaned_data
        return Answers(sent.get("is_on_time", False), sent.get("age") == "older")


class ArrivalsForm(TimeZoneForm):
    """A time, or an answer in words, for each submission. A row that is left empty stays."""

    def __init__(self, data: Any, contest: Contest, submissions: Sequence[Submission]) -> None:
        super().__init__(data, initial={"time_zone": contest.time_zone})
        self._submissions = submissions
        words = [("", "—"), (Timing.ON_TIME, "On time"), (Timing.VOID, "Does not count")]
        for each in submissions:
            time = LocalTimeField(required=False)
            timing = forms.ChoiceField(choices=words, required=False)
            time.widget.attrs["aria-label"] = f"When {each} arrived"
            timing.widget.attrs["aria-label"] = f"Answer for {each}"
            self.fields |= {f"time-{each.pk}": time, f"timing-{each.pk}": timing}

    def rows(self) -> Iterator[tuple[Submission, forms.BoundField, forms.BoundField]]:
        for each in self._submissions:
            yield each, self[f"time-{each.pk}"], self[f"timing-{each.pk}"]

    def clean(self) -> None:
        super().clean()
        self.answers: dict[Submission, datetime | str] = {}
        for each, *fields in self.rows():
            time, timing = (self.cleaned_data.get(field.name) for field in fields)
            # Only a row that the page showed: another may have come since.
            is_rest = "rest" in self.data and fields[1].name in self.data
            if time and timing:
                self.add_error(fields[0].name, "Give a time or an answer, but not both.")
            elif time and time > timezone.now():
                self.add_error(fields[0].name, "This is in the future. Check it, and the zone.")
            elif answer := time or timing:
                self.answers[each] = answer
            elif is_rest and each.timing in (Timing.UNKNOWN, Timing.ASSUMED):
                self.answers[each] = Timing.ON_TIME
