"""The one error of this package, and the way it quotes what an upload holds."""

from collections.abc import Iterable

from arena.text import printable

LONGEST_NAME_SHOWN = 100
NAMES_SHOWN = 8


class BundleError(Exception):
    """The upload is refused. The text is one line that is safe to print and to store."""

    def __init__(self, message: str) -> None:
        super().__init__(one_line(message))


def damaged(symptom: str) -> BundleError:
    return BundleError(
        f"The archive is cut off or damaged: {symptom}. Pack it again and upload the new file."
    )


def one_line(text: str) -> str:
    return printable(text.replace("\n", "\\n").replace("\t", "\\t"))


def quoted(name: str) -> str:
    if len(name) > LONGEST_NAME_SHOWN:
        half = LONGEST_NAME_SHOWN // 2
        name = f"{name[:half]}...{name[-half:]}"
    return f'"{one_line(name)}"'


def listed(names: Iterable[str]) -> str:
    """The first few names, those nearest the top first."""
    ordered = sorted(set(names), key=lambda name: (name.rstrip("/").count("/"), name))
    shown = ", ".join(map(quoted, ordered[:NAMES_SHOWN]))
    hidden = len(ordered) - NAMES_SHOWN
    return f"{shown} and {hidden:,} more" if hidden > 0 else shown
