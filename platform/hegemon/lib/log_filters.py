"""Keeps an outage, which every process meets several times a second, from flooding the log."""

import logging

_QUIET_SECONDS = 60


class RepeatedWarningFilter(logging.Filter):
    """Lets each of Hegemon's warnings through once a minute."""

    def __init__(self) -> None:
        super().__init__()
        self._said: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING or not record.name.startswith("hegemon"):
            return True
        since, text = record.created - _QUIET_SECONDS, record.getMessage()
        if self._said.get(text, since) > since:
            return False
        recent = {said: moment for said, moment in self._said.items() if moment > since}
        self._said = recent | {text: record.created}
        return True
