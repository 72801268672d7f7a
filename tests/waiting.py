import time


def wait_until(condition, seconds=60):
    """The condition's first true value. The generous bound only ends a hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s: {condition}"
        time.sleep(0.05)
    return value
