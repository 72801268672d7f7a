"""Remembers which forms have been sent, so that each is handled once."""

from datetime import timedelta
from http import HTTPStatus
from time import monotonic, sleep

from django.utils import timezone

from hegemon.lib.refusals import Refused

from .models import SentForm

_WAIT_SECONDS = 15
_POLL_SECONDS = 0.05
_DOUBLE_CLICK = timedelta(seconds=3)
_KEPT_FOR = timedelta(days=14)


def claim(page: str, digest: str) -> SentForm | None:
    """None if the caller is the one to handle it; else the first copy, once that is done."""
    deadline = monotonic() + _WAIT_SECONDS
    while monotonic() < deadline:
        first, is_new = SentForm.objects.get_or_create(digest=digest, defaults={"page": page})
        if is_new:
            return None
        if first.location:
            return first
        sleep(_POLL_SECONDS)
    raise Refused(
        "This form was already sent, and the site has not finished with it. Go back, reload the "
        "page and see whether it worked before you send it again.",
        HTTPStatus.CONFLICT,
    )


def release(digest: str) -> None:
    """It changed nothing, so it may be sent again."""
    SentForm.objects.filter(digest=digest).delete()


def finish(page: str, digest: str, location: str, cookies: list[str] | None) -> None:
    SentForm.objects.filter(digest=digest).update(
        location=location, cookies=cookies, updated=timezone.now()
    )
    # Choosing A, then B, then A again from one page is a change of mind.
    SentForm.objects.filter(page=page).exclude(digest=digest).exclude(location="").delete()


def is_double_click(first: SentForm) -> bool:
    """Whether the browser has probably thrown the first answer away, and it can be given again."""
    return first.cookies is not None and timezone.now() - first.updated < _DOUBLE_CLICK


def forget_old() -> None:
    now = timezone.now()
    SentForm.objects.filter(updated__lt=now - _KEPT_FOR).delete()
    stale = SentForm.objects.filter(updated__lt=now - _DOUBLE_CLICK, cookies__isnull=False)
    stale.update(cookies=None)
