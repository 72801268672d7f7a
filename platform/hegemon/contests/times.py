"""Moments in text that has no reader's zone to go by, such as a refusal or the log."""

import re
from datetime import UTC, datetime

_FORMAT = "%Y-%m-%d %H:%M:%S UTC"
SPELLED = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC)")


def spelled(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime(_FORMAT)


def unspelled(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, _FORMAT).replace(tzinfo=UTC)
    except ValueError:
        return None
