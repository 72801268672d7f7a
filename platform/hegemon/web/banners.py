"""What every page must tell its reader. The queries run only if the template asks."""

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.http import HttpRequest

from hegemon import access
from hegemon.bots.models import Bot, Version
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

    def set_aside_versions() -> list[Version]:
        """Until the owner uploads another, or chooses this one."""
        if not request.user.is_authenticated:
            return []
        bots = access.own_bots(request.user).filter(withdrawn=False)
        bots = bots.exclude(owner__registration__contest__concluded=True)
        later = Version.objects.filter(bot=OuterRef("bot"), number__gt=OuterRef("number"))
        return list(Version.objects.filter(~Exists(later), bot__in=bots).exclude(set_aside=""))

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
        "set_aside_versions": set_aside_versions,
    }
