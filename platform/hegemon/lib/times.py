"""Moments in text that has no reader's zone to go by, such as a refusal or a contest's log."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

_FORMAT = "%Y-%m-%d %H:%M:%S UTC"
_SPELLED = re.compile(r"2[01]\d\d-\d\d-\d\d \d\d:\d\d:\d\d UTC")


def as_utc_text(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime(_FORMAT)


def replace_times(text: str, spell: Callable[[datetime], str]) -> str:
    def replacement(found: re.Match[str]) -> str:
        try:
            return spell(datetime.strptime(found[0], _FORMAT).replace(tzinfo=UTC))
        except ValueError:  # someone typed it
            return found[0]

    return _SPELLED.sub(replacement, text)


def in_zone(text: str, zone: str) -> str:
    return replace_times(text, lambda moment: f"{moment.astimezone(ZoneInfo(zone)):%F %T} {zone}")
