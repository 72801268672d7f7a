"""What a local program may see of the host, and how each mechanism is told so."""

import contextlib
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..interface import Limits, SandboxError
from ..launcher import landlock, syscalls
from ..pool import PROGRAM_FOLDER, SCRATCH_FOLDERS

_SYSTEM = ("usr", "bin", "sbin", "lib", "lib32", "lib64", "nix/store")
# Under /usr, but where applications and their settings are commonly kept.
NOT_SOFTWARE = (Path("/usr/src"), Path("/usr/local/etc"), Path("/usr/local/var"))
_APPARMOR_RESTRICTION = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")  # Ubuntu
_CONFIGURATION = ("alternatives", "ld.so.*", "localtime", "java*", "ssl/openssl.cnf")


def require(walls: str) -> None:
    """Raises SandboxError if the host plainly lacks the mechanism."""
    if walls != "none" and sys.platform != "linux":
        raise SandboxError(f"{walls} needs Linux")
    if walls == "bubblewrap" and not shutil.which("bwrap"):
        raise SandboxError("bubblewrap is not installed")
    if walls == "landlock" and not landlock.version():
        raise SandboxError("the kernel has no Landlock")
    if walls == "landlock" and not syscalls.available():
        raise SandboxError("Landlock needs libseccomp, which is not installed")


def how_to_get_bubblewrap() -> str:
    program = shutil.which("bwrap")
    with contextlib.suppress(OSError):
        if _APPARMOR_RESTRICTION.read_text().strip() == "1":
            profile = f"profile hegemon-bwrap {program or '/usr/bin/bwrap'} flags=(unconfined)"
            return (
                f"{'' if program else 'Install bubblewrap. '}AppArmor restricts the user "
                "namespaces that bubblewrap needs. To allow them, run: "
                f"echo 'abi <abi/4.0>, {profile} "
                "{ userns, }' | sudo tee /etc/apparmor.d/hegemon-bwrap && "
                "sudo apparmor_parser -r /etc/apparmor.d/hegemon-bwrap"
            )
    if program:
        return (
            "bubblewrap is installed, but cannot work here. Allow user namespaces, or use Docker."
        )
    return "Use Docker, or on Linux install bubblewrap."


def visible(toolchain: Iterable[Path]) -> list[Path]:
    """The system's software and the toolchain, but never a home folder or all of /tmp."""
    system = [path for name in _SYSTEM if (path := Path("/", name)).exists()]
    system += [path for name in _CONFIGURATION for path in Path("/etc").glob(name) if path.exists()]
    # Unlike Path.home, expanduser copes with a user who has no home.
    private = [Path(os.path.expanduser("~/.local/share")).resolve(), Path("/tmp")]  # noqa: PTH111
    paths: list[Path] = []
    for path in sorted({*system, *toolchain}):
        if any(folder.is_relative_to(path) for folder in private) and path not in system:
            paths += [path / "lib"] if (path / "lib").is_dir() and path != Path("/") else []
        elif not any(path.is_relative_to(earlier) for earlier in paths):
            paths.append(path)
    return paths


def landlock_paths(program: Path, toolchain: list[Path], hidden: list[Path]) -> list[str]:
    """Landlock can only allow, so a folder that holds a hidden one is allowed piece by piece."""

    def pieces(path: Path) -> Iterator[Path]:
        if not any(folder.is_relative_to(path.resolve()) for folder in hidden):
            yield path
        elif path.resolve() not in hidden:
            for child in path.resolve().iterdir():
                if not child.is_symlink():
                    yield from pieces(child)

    paths = [piece for path in visible(toolchain) for piece in pieces(path)]
    paths += [path for path in toolchain if any(folder in path.parents for folder in hidden)]
    return [*map(str, paths), str(program), "/proc", "/sys/devices/system/cpu"]


def bubblewrap_command(
    program: Path, toolchain: list[Path], hidden: list[Path], limits: Limits
) -> list[str]:
    command = [shutil.which("bwrap") or "bwrap", "--as-pid-1", "--cap-drop", "ALL"]
    command += [f"--unshare-{kind}" for kind in ("pid", "net", "ipc", "uts", "cgroup-try")]
    if os.getuid() == 0:  # The launcher needs these to become nobody, and loses them by doing so.
        command += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    command += ["--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"]
    for folder in SCRATCH_FOLDERS:
        command += ["--perms", "1777", "--size", str(limits.scratch_mib << 20), "--tmpfs", folder]

    shown = visible(toolchain)
    masks = [folder for folder in hidden if any(folder.is_relative_to(path) for path in shown)]
    shown += [path for path in toolchain if any(mask in path.parents for mask in masks)]
    # The folders that lead to a toolchain under /tmp must not become scratch space.
    masks += {Path(*path.parts[:3]) for path in shown if Path("/tmp") in path.parents[1:]}
    for path in sorted({*shown, *masks}):
        command += ["--dir", str(path.parent)]  # Made by a mount, it would be closed to others.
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
