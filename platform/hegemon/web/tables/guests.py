"""Who is playing. A visitor with no account is known by a key in their session."""

from django.http import HttpRequest

from hegemon import access
from hegemon.accounts.models import User
from hegemon.lib.refusals import client_identity
from hegemon.tables.models import TableQuerySet, new_key
from hegemon.tables.opening import Guest

_SESSION_KEY = "tables"


def guest_of(request: HttpRequest) -> Guest:
    user = request.user if isinstance(request.user, User) else None
    return Guest(user, request.session.get(_SESSION_KEY, ""), client_identity(request)[:100])


def own_tables(request: HttpRequest) -> TableQuerySet:
    """Without those in a contest that the guest may no longer see."""
    return access.tables(request.user) & guest_of(request).tables()


def remembered_guest(request: HttpRequest) -> Guest:
    """Only those who play get a session."""
    request.session.setdefault(_SESSION_KEY, new_key())
    return guest_of(request)
