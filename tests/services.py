"""How a test says that a service it needs is missing."""

import os

import pytest


def missing(reason):
    """Skip with the reason. CI provides every service, so there this is a failure."""
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide this: {reason}")
    pytest.skip(reason)
