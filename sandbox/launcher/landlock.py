"""Landlock: a process gives up all files but the listed ones, with no privilege or namespace."""

import os
import stat
import struct

from .libc import call

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}  # Later versions have 16.
_SCOPED_SINCE_VERSION = 6
_O_PATH = 0o10000000  # os has it only on Linux
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")


def version() -> int:
    """0 if the kernel has no Landlock."""
    try:
        return call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def keeps_signals_in() -> bool:
    return version() >= _SCOPED_SINCE_VERSION


def make_ruleset(readable: list[str], writable: list[str]) -> int:
    everything = (1 << _RIGHTS_BY_VERSION.get(version(), 16)) - 1
    handled = struct.pack("QQQ", everything, 0, 0b11 if keeps_signals_in() else 0)
    ruleset = call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    for path in readable:
        _allow(ruleset, path, _EXECUTE | _READ_FILE | _READ_FOLDER)
    for path in (*writable, *_DEVICES):
        _allow(ruleset, path, everything)
    return ruleset


def restrict_self(ruleset: int) -> None:
    call("syscall", _RESTRICT_SELF, ruleset, 0)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        descriptor = os.open(path, _O_PATH)
    except OSError:
        return
    if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
        rights &= _FILE_RIGHTS
    call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, descriptor), 0)
    os.close(descriptor)
