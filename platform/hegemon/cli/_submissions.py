"""What the commands that take a folder of submissions share."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from arena.bundles.bundle import BundleError
from arena.courses.submissions import Collection, open_submissions
from arena.text import counted, printable

from ._games import note


@contextmanager
def at_least_two(
    folder: Path, leave_out: Path | None = None, others: int = 0
) -> Iterator[Collection]:
    with ExitStack() as stack:
        try:
            found = stack.enter_context(open_submissions(folder, leave_out))
        except (BundleError, OSError) as error:
            raise click.UsageError(printable(f"{folder} cannot be read. {error}")) from None
        count = counted(len(found.submissions), "submission")
        if len(found.submissions) < max(1, 2 - others):
            raise click.UsageError(
                f"{printable(str(folder))} holds {count}. "
                "Name a folder with a file or subfolder for each of at least 2 bots."
            )
        if found.platform:
            note(f"A download from {found.platform}, with {count}.")
        yield found
