"""A bot that asks a model: the line of `hegemon.toml` that names it, and `prompt.md`."""

import re
import tomllib
from contextlib import suppress
from posixpath import basename

from .bundle import Bundle, BundleError, listed
from .languages import OTHER_LANGUAGES, RUNTIMES, suffix_of
from .listing import Files
from .settings_file import NAME, nearest, parse
from .sources import SAMPLE, read_sample

RUNTIME, ENTRY = "prompt", "prompt.md"
HOW_TO_NAME = f'Write a line such as model = "small" at the top of a file {NAME} beside it.'
STARTER = "Think briefly about what each move leads to, and then choose the best one.\n"
# As editors, browsers and learning platforms rename it.
_ENTRY = re.compile(r"(?i)prompt( ?\(\d+\)|-\d+)?\.(md|markdown|txt|md\.txt)")


def files_of(model: str, prompt: str = "") -> dict[str, str]:
    """A whole bot."""
    return {NAME: f'model = "{model}"\n', ENTRY: prompt}


def is_prompt(path: str) -> bool:
    return bool(_ENTRY.fullmatch(basename(path)))


def find_prompt(files: Files) -> str | None:
    """Beside code, it is only that code's data."""
    if any(suffix_of(path) in {*RUNTIMES, *OTHER_LANGUAGES, ".ipynb"} for path in files):
        return None
    if len(paths := [path for path in files if is_prompt(path)]) > 1:
        raise BundleError(f"More than one prompt: found {listed(paths)}. Keep one of them.")
    return next(iter(paths), None)


def read_prompt(bundle: Bundle) -> str:
    if (path := bundle.folder / bundle.entry).stat().st_size > SAMPLE:
        raise BundleError(f"{ENTRY} is longer than the limit of {SAMPLE // 1024} KiB. Shorten it.")
    return read_sample(path)


def model_of(bundle: Bundle) -> str:
    """Empty if it names none."""
    if (text := nearest(bundle.folder, bundle.entry, "model")) is None:
        return ""
    with suppress(ValueError, RecursionError):
        if "model" not in map(str.lower, tomllib.loads(text)):
            return ""  # It is below a heading, as an engine's option may be.
    example = 'Write the name of the model at its top, as in model = "small".'
    if not isinstance(name := parse(text, "model", example)["model"], str):
        raise BundleError(f"{NAME} does not give the model as text. {example}")
    return name.strip().removeprefix("model:")
