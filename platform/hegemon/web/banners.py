"""What every page must tell its reader. The queries run only if the template asks."""

from django.conf import settings
from django.http import HttpRequest

from hegemon import access
from hegemon.bots.models import Bot
from hegemon.games.models import HostedGame
from hegemon.jobs.models import Presence
from hegemon.ladders.models import Entry
from hegemon.lib.http import absolute_url


def banners(request: HttpRequest) -> dict[str, object]:
    def resting_bots() -> list[Bot]:
        if not request.user.is_authenticated:
            return []
        own = Entry.objects.filter(active=True, version__bot__in=access.own_bots(request.user))
        resting = own.exclude(rest_reason="").select_related("version__bot", "ladder")
        told = (entry for entry in resting if not access.is_frozen(request.user, entry.ladder))
        return list(dict.fromkeys(entry.version.bot for entry in told))

    return {
        "hosted_games": HostedGame.objects.all(),
        "site_url": lambda: absolute_url(request, "/").rstrip("/"),
        "is_unconfined": Presence.objects.unconfined_workers().exists,
        "allows_unconfined": settings.ALLOW_UNCONFINED,
        "has_mail": settings.HAS_MAIL,
        "has_passwords": settings.PASSWORDS,
        "has_providers": bool(settings.SOCIALACCOUNT_PROVIDERS),
        "has_open_signup": settings.OPEN_SIGNUP,
        "has_tables": settings.TABLES > 0,
        "resting_bots": resting_bots,
    }
