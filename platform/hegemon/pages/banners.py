"""What every page must tell its reader. The queries run only if the template asks."""

from django.conf import settings
from django.http import HttpRequest

from hegemon import access
from hegemon.jobs.models import Presence
from hegemon.ladders.models import Entry


def banners(request: HttpRequest) -> dict[str, object]:
    def resting_entries() -> list[Entry]:
        own = Entry.objects.filter(active=True, version__bot__in=access.own_bots(request.user))
        return list(own.exclude(rest_reason="").select_related("version__bot", "ladder"))

    return {
        "is_unconfined": Presence.objects.unconfined_workers().exists,
        "allows_unconfined": settings.ALLOW_UNCONFINED,
        "has_mail": settings.HAS_MAIL,
        "resting_entries": resting_entries,
    }
