"""A failure in plain words: the same from `hegemon check`, the site and the API."""

import textwrap
from dataclasses import asdict, dataclass, field

from arena.text import printable, shorten
from hegemon_kit.rules import Json

_MAX_CHARACTERS = 8000


@dataclass
class Report:
    """Every text in it is bounded, and safe for a terminal and a database."""

    reason: str
    """A forfeit's reason, or "bundle", "build" or "model" for a bot that never ran."""
    summary: str
    cure: str = ""
    players: int | None = None
    move: int | None = None
    sent: str = ""
    answered: str = ""
    legal: list[str] = field(default_factory=list)
    log: str = ""
    """The end of the bot's log, or the compiler's messages."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, str):
                setattr(self, name, _bounded(printable(value)))

    def to_json(self) -> Json:
        return asdict(self)

    def evidence(self) -> list[tuple[str, str]]:
        """Titled passages to show under the summary and the fix."""
        passages = [
            ("It was sent", self.sent),
            ("It answered", self.answered or ("(nothing)" if self.sent else "")),
            ("The legal actions were", ", ".join(self.legal)),
            ("The compiler said" if self.reason == "build" else "Its log ends", self.log),
        ]
        return [(title, text) for title, text in passages if text]

    def __str__(self) -> str:
        parts = [f"{title}:\n{textwrap.indent(text, '    ')}" for title, text in self.evidence()]
        cure = [f"What to do: {self.cure}"] if self.cure else []
        return "\n\n".join([self.summary, *parts, *cure])


def _bounded(text: str) -> str:
    # The margin keeps a report that was stored, and read again, from being shortened twice.
    return shorten(text, _MAX_CHARACTERS) if len(text) > _MAX_CHARACTERS + 100 else text
