"""What a local program may see of the host, and how each mechanism is told so."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from ..interface import Limits

PROGRAM_FOLDER = "/bot"
SCRATCH_FOLDERS = ["/tmp", "/dev/shm"]

_SYSTEM = ("usr", "bin", "sbin", "lib", "lib32", "lib64", "nix/store")
_CONFIGURATION = ("alternatives", "ld.so.*", "localtime", "java*", "ssl/openssl.cnf")


def visible(toolchain: Iterable[Path]) -> list[Path]:
    """The system's software and the toolchain, but never a home folder or all of /tmp."""
    system = [path for name in _SYSTEM if (path := Path("/", name)).exists()]
    system += [path for name in _CONFIGURATION for path in Path("/etc").glob(name) if path.exists()]
    private = [Path.home().resolve() / ".local/share", Path("/tmp")]
    paths: list[Path] = []
    for path in sorted({*system, *toolchain}):
        if any(folder.is_relative_to(path) for folder in private) and path not in system:
            paths += [path / "lib"] if (path / "lib").is_dir() and path != Path("/") else []
        elif not any(path.is_relative_to(earlier) for earlier in paths):
            paths.append(path)
    return paths


def bubblewrap_command(
    program: Path, toolchain: list[Path], hidden: list[Path], limits: Limits
) -> list[str]:
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user", "--as-pid-1"]
    command += ["--uid", "65534", "--gid", "65534", "--cap-drop", "ALL", "--hostname", "sandbox"]
    command += ["--proc", "/proc", "--dev", "/dev"]
    for folder in SCRATCH_FOLDERS:
        command += ["--size", str(limits.scratch_mib << 20), "--tmpfs", folder]

    shown = visible(toolchain)
    masks = [folder for folder in hidden if any(folder.is_relative_to(path) for path in shown)]
    shown += [path for path in toolchain if any(mask in path.parents for mask in masks)]
    # The folders that lead to a toolchain under /tmp must not become scratch space.
    masks += {Path(*path.parts[:3]) for path in shown if Path("/tmp") in path.parents[1:]}
    for path in sorted({*shown, *masks}):
        if path in masks:
            command += ["--tmpfs", str(path)]
        elif path.is_symlink() and path.parent == Path("/"):
            command += ["--symlink", str(path.readlink()), str(path)]
        else:
            command += ["--ro-bind", str(path), str(path)]
    command += ["--ro-bind", str(program), PROGRAM_FOLDER]
    for path in (*masks, Path("/dev"), Path("/")):
        command += ["--remount-ro", str(path)]
    return [*command, "--"]
