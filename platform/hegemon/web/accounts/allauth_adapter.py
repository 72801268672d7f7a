import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from hegemon.accounts.models import User
from hegemon.lib.refusals import Refused

from .providers import take_places

logger = logging.getLogger(__name__)


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return bool(settings.OPEN_SIGNUP)

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        take_places(request, user)

    def get_signup_redirect_url(self, request: HttpRequest) -> str:
        return reverse("upload")

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("Mail could not be sent; check HEGEMON_EMAIL_URL: %s", error)
            raise Refused("The site could not send mail. Ask its staff for a link.") from None
