"""The email addresses for which a log-in provider vouches. Anyone can type any other."""

from collections import defaultdict
from collections.abc import Iterable

from allauth.socialaccount.models import SocialAccount, SocialLogin
from django.db.models import QuerySet

from .models import User

_KEY = "hegemon_verified_addresses"


def of_login(login: SocialLogin) -> list[str]:
    verified = (address.email for address in login.email_addresses if address.verified)
    # Outside ASCII, two people's addresses can have the same lower case.
    return [email.lower() for email in verified if email.isascii()]


def keep(login: SocialLogin) -> None:
    """With the provider's account, so that they go when it is disconnected."""
    login.account.extra_data[_KEY] = of_login(login)
    if login.is_existing:
        login.account.save(update_fields=["extra_data"])


def of_users(users: Iterable[User]) -> dict[int, list[str]]:
    """By the user's id. Each is as of the last log-in with its provider."""
    addresses: dict[int, list[str]] = defaultdict(list)
    accounts = SocialAccount.objects.filter(user__in=list(users))
    for user_id, data in accounts.values_list("user", "extra_data"):
        addresses[user_id] += data.get(_KEY, [])
    return addresses


def owners(emails: Iterable[str]) -> QuerySet[User]:
    wanted = {email.lower() for email in emails}
    kept = SocialAccount.objects.values_list("user", f"extra_data__{_KEY}")
    found = [user for user, addresses in kept if wanted.intersection(addresses or ())]
    return User.objects.filter(pk__in=found, is_active=True)
