from http import HTTPStatus

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from ninja.security import HttpBearer

from hegemon.accounts.models import ApiToken, User
from hegemon.lib.refusals import Refused, client_identity, limit_rate

_CURE = "Make a token on your account's page, and send it as `Authorization: Bearer TOKEN`."


class OptionalToken(HttpBearer):
    """Sets `request.user` from the token alone. Cookies are ignored, so CSRF is not possible."""

    def __init__(self, *, limits_users: bool = True) -> None:
        super().__init__()
        self._limits_users = limits_users

    def __call__(self, request: HttpRequest) -> bool:
        user = super().__call__(request)
        request.user = user or AnonymousUser()
        if self._limits_users or user is None:
            who, most = client_identity(request), settings.API_CALLS_PER_MINUTE
            limit_rate("API call", who, most, 60, cache="process")
        if user is None and self.header in request.headers:
            raise Refused(f"The token is wrong or revoked. {_CURE}", HTTPStatus.UNAUTHORIZED)
        return True

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        found = ApiToken.use(token.strip())
        return found.user if found else None


def caller(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Refused(f"This needs a token. {_CURE}", HTTPStatus.UNAUTHORIZED)
    return request.user
