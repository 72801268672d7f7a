"""How a test says that a service it needs is missing."""

import os
import shutil

import pytest


def missing(reason):
    """Skip with the reason. CI provides every service, so there this is a failure."""
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide this: {reason}")
    pytest.skip(reason)


def program(name, package, folders=()):
    """The path of a program that is on PATH or in one of the folders."""
    path = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *map(str, folders)]))
    return path or missing(f"{name} is not on PATH; it comes with {package}")
