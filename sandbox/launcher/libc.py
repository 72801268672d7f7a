"""Calls that Python's standard library does not wrap."""

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None) -> int:
    # Several of these functions are variadic, and need their numbers at full width.
    widened = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(_libc, function)(*widened)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{function}: {os.strerror(number)}")
    return result


def address_of(function: str) -> int | None:
    return ctypes.cast(getattr(_libc, function), ctypes.c_void_p).value
