"""Secret links that stand in for mail."""

import secrets
from collections.abc import Callable
from http import HTTPStatus

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.db import transaction
from django.db.models import Exists, QuerySet
from django.urls import reverse

from hegemon.lib.refusals import Refused

from .models import SetupLink, User, digest_of


def new_setup_path() -> str | None:
    """Replace the link that makes the first staff account. None once there is one."""
    SetupLink.objects.all().delete()
    if _staff().exists():
        return None
    secret = secrets.token_urlsafe(24)
    SetupLink.objects.create(digest=digest_of(secret))
    return reverse("setup", args=[secret])


def live_setup_link(secret: str) -> QuerySet[SetupLink]:
    return SetupLink.objects.filter(~Exists(_staff()), digest=digest_of(secret))


def require_setup_link(secret: str) -> None:
    if not live_setup_link(secret).exists():
        raise _used_or_outdated()


@transaction.atomic
def make_first_staff(secret: str, sign_up: Callable[[], User]) -> User:
    """Use up the set-up link, and give every permission to the account that `sign_up` makes."""
    if live_setup_link(secret).delete()[0] == 0:
        raise _used_or_outdated()
    user = sign_up()
    user.is_staff = user.is_superuser = True
    user.save()
    return user


def password_reset_path(user: User) -> str:
    """Good for one use within three days."""
    key = default_token_generator.make_token(user)
    return reverse(
        "account_reset_password_from_key", kwargs={"uidb36": user_pk_to_url_str(user), "key": key}
    )


def _staff() -> QuerySet[User]:
    return User.objects.filter(is_staff=True)


def _used_or_outdated() -> Refused:
    return Refused(
        "This set-up link is used or outdated. Log in, take the link from the site's latest "
        "start, or run `hegemon user add NAME --staff`.",
        HTTPStatus.NOT_FOUND,
    )
