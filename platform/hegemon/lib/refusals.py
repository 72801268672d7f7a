"""How the rules of the site say no, to a page, the API or a command alike."""

import logging
import math
import time
from http import HTTPStatus

from django.core.cache import caches
from django.http import HttpRequest
from ninja.throttling import BaseThrottle

from arena.text import counted
from hegemon_kit.rules import GameError

logger = logging.getLogger(__name__)


class Refused(Exception):
    """Its text, for the person who asked, names the cause and the fix."""

    wait_seconds = 0
    """After which the same request may succeed."""

    def __init__(self, text: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(text)
        self.status = status

    def prepare_retry(self) -> None:
        """Called as the answer is made, when any transaction has ended."""


class TooFast(Refused):
    def __init__(self, limit: str, wait_seconds: int) -> None:
        minutes = math.ceil(wait_seconds / 60)
        wait = counted(minutes, "minute") if wait_seconds > 60 else counted(wait_seconds, "second")
        super().__init__(
            f"The limit is {limit}. Try again in {wait}.", HTTPStatus.TOO_MANY_REQUESTS
        )
        self.wait_seconds = wait_seconds


def game_failed(error: GameError) -> Refused:
    """Only the log gets the error itself, which may quote the game's secrets."""
    logger.error("%s", error)
    text = "The game's own code failed, so this cannot be done. The site's log has the details."
    return Refused(text, HTTPStatus.SERVICE_UNAVAILABLE)


def client_identity(request: HttpRequest) -> str:
    """The account, or else the address, which only trusted proxies may speak for."""
    return f"user-{request.user.pk}" if request.user.pk else str(BaseThrottle().get_ident(request))


def limit_rate(act: str, who: object, most: int, seconds: int, cache: str = "default") -> None:
    """Count one act, or raise TooFast if `who` has done `most` of them in the last `seconds`."""
    key, now = f"rate:{act.replace(' ', '-')}:{who}", time.time()
    recent = [moment for moment in caches[cache].get(key, []) if moment > now - seconds]
    if len(recent) >= most:
        period = {60: "a minute", 3600: "an hour"}[seconds]
        raise TooFast(f"{counted(most, act)} {period}", math.ceil(recent[-most] + seconds - now))
    caches[cache].set(key, [*recent, now], seconds)
