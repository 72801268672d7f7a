"""System calls that a program may not make, as a filter built by the system's libseccomp."""

import contextlib
import ctypes
import errno
import os
import signal
import socket
from collections.abc import Iterator
from typing import NamedTuple

from .libc import call

_ALLOW, _ANSWER = 0x7FFF0000, 0x00050000
_NOT_EQUAL, _MASKED_EQUAL = 1, 7
_SET_SECCOMP, _FILTER_MODE = 22, 2
_F_SETOWN, _F_SETSIG, _F_SETOWN_EX = 8, 10, 15
_SET_PARENT_DEATH_SIGNAL = 1
_CLONE_NEWUSER = 0x10000000
_IGNORED = 0  # the call reports success and does nothing

# Too new for some releases of libseccomp, and numbered alike on every architecture.
_RECENT = {
    "memfd_secret": 447,
    "fchmodat2": 452,
    "setxattrat": 463,
    "removexattrat": 466,
    "file_setattr": 469,
}


class _ArgumentTest(ctypes.Structure):
    _fields_ = [
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    ]


class _Filter(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("code", ctypes.c_char_p)]


class Rule(NamedTuple):
    calls: str
    answer: int
    when: _ArgumentTest | None = None


def _is(argument: int, value: int, mask: int = 0xFFFFFFFF) -> _ArgumentTest:
    """The kernel ignores the upper half of an int, so the test must too."""
    return _ArgumentTest(argument, _MASKED_EQUAL, mask, value)


def _is_not(argument: int, value: int) -> _ArgumentTest:
    return _ArgumentTest(argument, _NOT_EQUAL, value, 0)


def fair_play() -> Iterator[Rule]:
    # A stopped program must not wake itself, and each of these can deliver SIGCONT.
    yield Rule("kill tkill rt_sigqueueinfo pidfd_send_signal", errno.EPERM, _is(1, signal.SIGCONT))
    yield Rule("tgkill rt_tgsigqueueinfo", errno.EPERM, _is(2, signal.SIGCONT))
    yield Rule("clone", errno.EPERM, _is(0, signal.SIGCONT, mask=0xFF))
    yield Rule("fcntl", errno.EPERM, _is(1, _F_SETSIG))
    yield Rule("timer_create clone3 ptrace io_uring_setup", errno.ENOSYS)
    # It must not slow the launcher, which runs as the same user, or fake being short of CPU.
    yield Rule("prlimit64", errno.EPERM, _is_not(0, 0))
    yield Rule("setpriority ioprio_set sched_setaffinity", _IGNORED)
    yield Rule("sched_setscheduler sched_setparam sched_setattr", _IGNORED)
    # These would outlive the run, or hold memory that belongs to no process.
    yield Rule("shmget semget msgget mq_open add_key request_key keyctl", errno.ENOSYS)
    yield Rule("shmat shmctl semop semtimedop semctl msgsnd msgrcv msgctl mq_unlink", errno.ENOSYS)
    yield Rule("memfd_create memfd_secret", errno.ENOSYS)
    yield Rule("fadvise64", _IGNORED)  # It could write notes in the page cache.
    # With this error, every language tells the author the true cause.
    yield Rule("socket", errno.ENETUNREACH, _is_not(0, socket.AF_UNIX))
    # No bot needs these parts of the kernel, and many exploits do.
    yield Rule("clone", errno.EPERM, _is(0, _CLONE_NEWUSER, mask=_CLONE_NEWUSER))
    yield Rule("unshare setns bpf perf_event_open userfaultfd", errno.EPERM)


def one_group() -> Iterator[Rule]:
    """The rest of fair play, for after a run has set these two things up for itself."""
    yield Rule("setsid setpgid", _IGNORED)  # so that one signal reaches all of its processes
    yield Rule("prctl", _IGNORED, _is(0, _SET_PARENT_DEATH_SIGNAL))  # It can deliver SIGCONT.


def beyond_landlock() -> Iterator[Rule]:
    """Without namespaces, close what Landlock leaves open: sockets, and the attributes of files."""
    yield Rule("socket", errno.EACCES, _is(0, socket.AF_UNIX))
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):  # These pairs can still write to others.
        yield Rule("socketpair", errno.EACCES, _is(1, kind, mask=0xF))
    yield Rule("chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat", _IGNORED)
    yield Rule("utime utimes futimesat utimensat", _IGNORED)
    yield Rule("setxattr lsetxattr fsetxattr setxattrat file_setattr", errno.ENOTSUP)
    yield Rule("removexattr lremovexattr fremovexattr removexattrat", errno.ENOTSUP)
    yield Rule("truncate inotify_add_watch fanotify_mark", errno.EPERM)


def signals_only_to(pid: int) -> Iterator[Rule]:
    """For kernels whose Landlock cannot yet keep signals inside the sandbox."""
    yield Rule("kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo", errno.EPERM, _is_not(0, pid))
    yield Rule("pidfd_send_signal", errno.ENOSYS)
    for command in (_F_SETOWN, _F_SETOWN_EX):
        yield Rule("fcntl", errno.EPERM, _is(1, command))


def available() -> bool:
    """Whether there is libseccomp, and a kernel that takes its filters."""
    with contextlib.suppress(OSError, AttributeError):
        return int(_library().seccomp_api_get()) > 1
    return False


def compile_filter(rules: list[Rule]) -> bytes:
    library = _library()
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(_ALLOW))
    for rule in rules:
        tests = (1, ctypes.byref(rule.when)) if rule.when else (0, None)
        for name in rule.calls.split():
            number = _RECENT.get(name) or library.seccomp_syscall_resolve_name(name.encode())
            if library.seccomp_rule_add_array(context, _ANSWER | rule.answer, number, *tests):
                raise OSError(f"libseccomp refused a rule for {name}")
    reader, writer = os.pipe()
    failed = library.seccomp_export_bpf(context, writer)
    library.seccomp_release(context)
    os.close(writer)
    with open(reader, "rb") as pipe:
        if failed:
            raise OSError("libseccomp could not compile the filter")
        return pipe.read()


def install(code: bytes) -> None:
    program = _Filter(len(code) // 8, code)
    call("prctl", _SET_SECCOMP, _FILTER_MODE, ctypes.addressof(program), 0, 0)


def _library() -> ctypes.CDLL:
    return ctypes.CDLL("libseccomp.so.2")
