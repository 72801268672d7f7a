"""OpenID Connect as universities' providers speak it, where django-allauth's defaults fail."""

import hashlib
import logging
from typing import Any
from urllib.parse import quote_plus

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialLogin
from allauth.socialaccount.providers.oauth2.client import OAuth2Client, OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.http import Http404, HttpRequest, HttpResponse

from hegemon.accounts import verified_addresses
from hegemon.lib.login_providers import GOOGLE

logger = logging.getLogger(__name__)

# Microsoft Entra has only the second, and only in its ID token.
_VERDICTS = ("email_verified", "xms_edov")


def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    university = _University(request, provider_id)
    try:
        response: HttpResponse = OAuth2CallbackView.adapter_view(university)(request)
    except SocialApp.DoesNotExist:
        raise Http404 from None
    return response


def is_outsider(login: SocialLogin) -> bool:
    """Whether the operator has named the university's domains, and this account is in none."""
    options = login.provider.app.settings
    if not (domains := options.get("domains")):
        return False
    # Anyone can open a private Google account with any address. `hd` names who manages it.
    if GOOGLE in options["server_url"]:
        return not _is_within(login.account.extra_data["id_token"].get("hd", ""), domains)
    return not any(_is_within(email, domains) for email in verified_addresses.of_login(login))


class _University(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def get_access_token_data(
        self, request: HttpRequest, app: SocialApp, client: OAuth2Client, **options: Any
    ) -> Any:
        """A provider may offer two ways to send the secret, and take only the registered one.

        Shibboleth does. The standard's default comes first, encoded as RFC 6749 says.
        """
        client.basic_auth = True
        client.consumer_key, client.consumer_secret = map(quote_plus, (app.client_id, app.secret))
        try:
            return super().get_access_token_data(request, app, client, **options)
        except OAuth2Error as error:
            if "invalid_grant" in str(error):  # It knew the site, and refused the code.
                raise
        client.basic_auth = False
        client.consumer_key, client.consumer_secret = app.client_id, app.secret
        return super().get_access_token_data(request, app, client, **options)

    def complete_login(
        self, request: HttpRequest, app: SocialApp, *arguments: Any, **options: Any
    ) -> SocialLogin:
        login = super().complete_login(request, app, *arguments, **options)
        login.account.uid = _own_id(login.account, self.openid_config["issuer"])
        verdicts: dict[str, list[bool]] = {}
        for source in ("userinfo", "id_token"):
            claims = login.account.extra_data.get(source, {})
            if isinstance(email := claims.get("email"), str) and email:
                said = (str(claims[name]).lower() for name in _VERDICTS if name in claims)
                verdicts.setdefault(email.lower(), []).extend(one in ("true", "1") for one in said)
        domains = app.settings["domains"]
        if not domains and not any(verdicts.values()):
            logger.warning(
                "The log-in provider did not say whether an address is verified, so it takes no "
                "place on a roster. If the provider's addresses are true, set HEGEMON_OIDC_DOMAINS."
            )
        login.email_addresses = [
            EmailAddress(email=email, verified=all(said) if said else _is_within(email, domains))
            for email, said in verdicts.items()
        ]
        return login


def _own_id(account: SocialAccount, issuer: str) -> str:
    """An earlier provider of this site may have given the same ID to someone else."""
    plain: str = account.uid
    qualified = hashlib.sha256(f"{issuer} {plain}".encode()).hexdigest()
    known = SocialAccount.objects.filter(provider=account.provider, uid__in=[plain, qualified])
    issuers = dict(known.values_list("uid", "extra_data__id_token__iss"))
    return qualified if qualified in issuers or issuers.get(plain) not in (None, issuer) else plain


def _is_within(address: str, domains: list[str]) -> bool:
    host = address.rpartition("@")[2].lower()
    return any(f".{host}".endswith(f".{domain}") for domain in domains)
