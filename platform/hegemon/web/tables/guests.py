"""Who is playing. A visitor with no account is known by a key in their session."""

from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest

from hegemon import access
from hegemon.accounts.models import User
from hegemon.lib.refusals import client_identity
from hegemon.tables.models import TableQuerySet, new_key
from hegemon.tables.opening import Guest
from hegemon.tables.playing import DAYS_TO_COME_BACK

_SESSION_KEY = "tables"


def guest_of(request: HttpRequest) -> Guest:
    user = request.user if isinstance(request.user, User) else None
    return Guest(user, request.session.get(_SESSION_KEY, ""), client_identity(request)[:100])


def own_tables(request: HttpRequest) -> TableQuerySet:
    """Without those in a contest that the guest may no longer see."""
    return access.tables(request.user) & guest_of(request).tables()


def remembered_guest(request: HttpRequest) -> Guest:
    """Only those who play get a session. A guest's lasts as long as their games wait."""
    request.session.setdefault(_SESSION_KEY, new_key())
    if not request.user.is_authenticated:
        request.session.set_expiry((DAYS_TO_COME_BACK + 1) * 24 * 3600)
    return guest_of(request)


@receiver(user_logged_in)
def _keep_a_log_in_short(request: HttpRequest, **_: object) -> None:
    if _SESSION_KEY in request.session:
        request.session.set_expiry(None)
