"""Forms for a sheet of students: its file, and what its columns hold."""

from collections import Counter
from itertools import islice
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator

from arena.courses import gradebooks
from arena.courses.columns import MEANINGS, SheetLayout
from arena.courses.sheets import MAX_BYTES
from arena.text import printable
from hegemon.contests.models import Contest

_MAX_COLUMNS_SHOWN = 100
_LINES_OFFERED = 10


class SheetForm(forms.Form):
    file = forms.FileField(allow_empty_file=True)
    encoding = forms.ChoiceField(
        label="Encoding of a CSV file",
        required=False,
        choices=[
            ("", "Work it out"),
            ("cp932", "Japanese (Shift JIS)"),
            ("cp1252", "Western European"),
            ("cp1250", "Central European"),
            ("cp1251", "Cyrillic"),
            ("gb18030", "Simplified Chinese"),
            ("cp950", "Traditional Chinese"),
            ("cp949", "Korean"),
        ],
    )

    def content(self) -> tuple[bytes, str | None]:
        """With its encoding, if that is known."""
        return self.cleaned_data["file"].read(MAX_BYTES + 1), self.cleaned_data["encoding"] or None


class RosterForm(SheetForm):
    file = forms.FileField(
        label="Roster file",
        required=False,
        allow_empty_file=True,
        help_text="A workbook or CSV, as a spreadsheet or a learning platform saves it.",
    )
    rows = forms.CharField(
        label="Or type or paste rows",
        required=False,
        strip=False,
        widget=forms.Textarea(
            {"rows": 4, "placeholder": "Name, Student ID, Email, Team", "spellcheck": "false"}
        ),
    )

    field_order = ["file", "rows"]

    def clean(self) -> None:
        file, rows = self.cleaned_data.get("file"), self.cleaned_data.get("rows", "")
        if not self.errors and (file is None) == (not rows.strip()):
            raise forms.ValidationError("Choose a file or paste rows: one of the two.")

    def content(self) -> tuple[bytes, str | None]:
        if self.cleaned_data["file"]:
            return super().content()
        return self.cleaned_data["rows"].encode(), None


class GradebookForm(SheetForm):
    file = forms.FileField(
        label="Gradebook file",
        allow_empty_file=True,
        help_text="CSV or .xlsx, as your learning platform exports it.",
    )


class _PreviewForm(forms.Form):
    digest = forms.CharField(widget=forms.HiddenInput)

    def clean(self) -> None:
        if self.cleaned_data.get("digest") != self.initial["digest"]:
            raise forms.ValidationError("You have since sent another file. Open its preview again.")


class TargetForm(_PreviewForm):
    """Where the totals go. It is always bound: to the guesses, until the organiser has chosen."""

    column = forms.TypedChoiceField(
        label="Column to fill in", coerce=int, empty_value=None, required=False
    )
    scale = forms.FloatField(label="Out of", min_value=0.01, max_value=100_000, required=False)
    mark = forms.ChoiceField(label="Decimal mark", choices=[(".", "7.5"), (",", "7,5")])

    def __init__(
        self,
        sent: QueryDict,
        layout: SheetLayout,
        digest: str,
        contest: Contest,
        full_points: float,
    ) -> None:
        guesses = {
            "digest": digest,
            "column": gradebooks.likely_column(layout, contest.name),
            "mark": gradebooks.decimal_mark(layout),
        }
        super().__init__(guesses | sent.dict(), initial=guesses)
        self._layout, self._title, self._full_points = layout, contest.name, full_points
        free = [at for at in range(len(layout.titles)) if at not in layout.columns.values()]
        self.fields["column"].choices = [  # type: ignore[attr-defined]
            ("", "A new column"),
            *((at, title_of(layout, at)) for at in free),
        ]
        if not layout.sheet.delimiter:
            self.fields["mark"].widget = forms.HiddenInput()

    def clean(self) -> None:
        super().clean()
        place = self.cleaned_data.get("column")
        usual = self._full_points if place is None else gradebooks.full_marks(self._layout, place)
        self.out_of = self.cleaned_data.get("scale") or usual or 0.0
        if usual:
            self.fields["scale"].widget.attrs["placeholder"] = f"{usual:g}"
        if self.out_of:
            self["scale"].help_text = f"A full total is written as {self.out_of:g}."
        elif "scale" not in self.errors:
            self.add_error("scale", "The file does not say this column's full marks. Give them.")

    @property
    def target(self) -> gradebooks.Target:
        chosen = self.cleaned_data
        return gradebooks.Target(chosen["column"], self._title, chosen.get("mark", "."))


class ColumnsForm(_PreviewForm):
    header_line = forms.TypedChoiceField(label="The column titles are in", coerce=int)

    def __init__(self, data: Any, layout: SheetLayout, digest: str) -> None:
        super().__init__(data, initial={"digest": digest, "header_line": layout.header_line})
        lines = {*islice(layout.sheet.rows, _LINES_OFFERED), layout.header_line} - {0}
        self.fields["header_line"].choices = [  # type: ignore[attr-defined]
            (0, "No line"),
            *((line, f"Line {line}: {_sample(layout.sheet.rows[line])}") for line in sorted(lines)),
        ]
        read = {at: meaning for meaning, at in layout.columns.items() if meaning in MEANINGS}
        places = sorted({*range(len(layout.titles))[:_MAX_COLUMNS_SHOWN], *read})
        self._shown = {at: read.get(at, "") for at in places}
        for at, meaning in self._shown.items():
            self.fields[f"column_{at}"] = forms.ChoiceField(
                label=title_of(layout, at),
                help_text=_sample(layout.values(at)[:2]),
                choices=[("", "Not used"), *MEANINGS.items()],
                initial=meaning,
                required=False,
            )

    def used(self) -> list[forms.BoundField]:
        return [self[f"column_{at}"] for at, meaning in self._shown.items() if meaning]

    def unused(self) -> list[forms.BoundField]:
        return [self[f"column_{at}"] for at, meaning in self._shown.items() if not meaning]

    def clean(self) -> None:
        super().clean()
        chosen = Counter(self.cleaned_data.get(f"column_{at}") for at in self._shown)
        for meaning, label in MEANINGS.items():
            if chosen[meaning] > 1:
                raise forms.ValidationError(f"Two columns are {label}. Choose it for only one.")

    @property
    def changes(self) -> dict[int, str]:
        """The meanings that the organiser chose, by place."""
        chosen = {at: self.cleaned_data[f"column_{at}"] for at in self._shown}
        return dict(chosen.items() - self._shown.items())


def title_of(layout: SheetLayout, place: int) -> str:
    return _sample([layout.titles[place]]) or f"Column {place + 1}"


def _sample(cells: list[str]) -> str:
    return Truncator(printable(", ".join(filter(None, cells))[:200])).chars(40)
