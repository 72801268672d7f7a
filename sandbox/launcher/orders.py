"""What the owner and the launcher say to each other.

An order is one byte. START brings four descriptors: the program's stdin, stdout and stderr, and
one to close when it has ended. The launcher writes a line of JSON when it is ready, and one in
answer to each DELAY and FINISH. When the connection closes, it ends everything and exits.

The launcher gives a fork server two of the same orders. START brings the three streams, and a pipe
for the new process's id. FINISH is only sent back.
"""

from typing import TypedDict

START = b"s"
PAUSE = b"p"
RESUME = b"r"
DELAY = b"d"
FINISH = b"f"
PLAN_VARIABLE = "LAUNCHER_PLAN"
MIB = 1024 * 1024


class LaunchPlan(TypedDict):
    """What a launcher is to run, which it is told once, as its argument."""

    command: list[str]
    environment: dict[str, str]
    folder: str
    working_folder: str  # relative to `folder`
    scratch: list[str]
    walls: str  # docker, bubblewrap, landlock or none
    readable: list[str]  # for Landlock
    vetted_folders: list[str] | None  # of packages, for a Python's fork server; None for no server
    memory_mib: int
    processes: int
    id_step: int  # how many process ids each run takes, whether it uses them or not
    cpus: float
    scratch_mib: int
