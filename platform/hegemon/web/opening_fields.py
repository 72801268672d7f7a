"""Choosing the openings of a contest or a ladder."""

from django import forms

from arena import books
from arena.deals import MAX_RANDOM_MOVES, Openings
from arena.rules.openings import InvalidOpenings
from hegemon.games.models import GameVersion
from hegemon_kit.rules import GameError, Json

_MAX_BOOK_MIB = 32


class OpeningFields(forms.Form):
    random_moves = forms.IntegerField(
        label="Openings: random moves", min_value=0, max_value=MAX_RANDOM_MOVES, required=False
    )
    book_file = forms.FileField(
        label="Or a book of openings",
        required=False,
        help_text="A zip of replays. For chess, also PGN or EPD. It replaces random moves.",
    )

    def show_openings(self, current: Openings | None) -> None:
        kept = "2 for each seat, if the game has no chance" if current is None else current
        self.fields[
            "random_moves"
        ].help_text = (
            f"Each deal begins with these, so that games differ. 0 for none. If empty: {kept}."
        )

    def chosen_openings(self, game: GameVersion, players: int, options: Json) -> Openings | None:
        """None if both fields are empty."""
        if not (file := self.cleaned_data.get("book_file")):
            moves = self.cleaned_data.get("random_moves")
            return None if moves is None else Openings(moves)
        try:
            files = [(file.name, file.read())]
            return books.read_book(files, game.source, players, options, _MAX_BOOK_MIB)
        except (InvalidOpenings, GameError) as error:
            raise forms.ValidationError({"book_file": str(error)}) from None
