from allauth.socialaccount.models import SocialApp

from hegemon.accounts.models import ApiToken
from tests.platform.routes.table import LOGIN, SECRET, Row

PASSWORD = {"proof": "owner's password"}
ROWS = [
    # request, then the answer to a visitor, an outsider, the owner and staff
    Row("GET /@owner/", 200, 200, 200, 200),
    Row("GET /account/", LOGIN, 200, 200, 200),
    Row("POST /account/", LOGIN, 200, 200, 200, {"name": "laptop"}),
    Row("POST /account/tokens/{token.pk}/revoke/", LOGIN, 404, 302, 404),
    Row("GET /account/profile/", LOGIN, 200, 200, 200),
    Row("POST /account/profile/", LOGIN, 302, 302, 302, {"about": "Hello."}),
    Row("GET /account/delete/", LOGIN, 200, 200, 200),
    Row("POST /account/delete/", LOGIN, 200, 302, 200, PASSWORD),  # 200: not their password
    Row("GET /setup/guessed/", 404, 404, 404, 404),
    # django-allauth's. It sends on whoever has no need of a page. Only the owner has a password.
    Row("GET /accounts/login/", 200, 302, 302, 302),
    Row("GET /accounts/signup/", 200, 302, 302, 302),
    Row("GET /accounts/logout/", 302, 200, 200, 200),
    Row("GET /accounts/inactive/", 200, 200, 200, 200),
    Row("GET /accounts/email/", LOGIN, 200, 200, 200),
    Row("GET /accounts/confirm-email/", 200, 200, 200, 200),
    Row("GET /accounts/confirm-email/guessed/", 200, 200, 200, 200),
    Row("GET /accounts/password/change/", LOGIN, 302, 200, 302),
    Row("GET /accounts/password/set/", LOGIN, 200, 302, 200),
    Row("GET /accounts/password/reset/", 200, 200, 200, 200),
    Row("GET /accounts/password/reset/done/", 200, 200, 200, 200),
    Row("GET /accounts/password/reset/key/1-guessed/", 200, 200, 200, 200),
    Row("GET /accounts/password/reset/key/done/", 200, 200, 200, 200),
    Row("GET /accounts/reauthenticate/", LOGIN, 403, 200, 403),
    Row("GET /accounts/reauthenticate/code/", LOGIN, 403, 302, 403),
    Row("GET /accounts/reauthenticate/code/confirm/", LOGIN, 302, 302, 302),
    Row("GET /accounts/login/code/confirm/", 302, 302, 302, 302),
    # Logging in with a provider. This site has GitHub, and no OpenID Connect.
    Row("GET /accounts/3rdparty/", LOGIN, 200, 200, 200),
    Row("GET /accounts/3rdparty/signup/", 302, 302, 302, 302),
    Row("GET /accounts/3rdparty/login/cancelled/", 200, 200, 200, 200),
    Row("GET /accounts/3rdparty/login/error/", 401, 401, 401, 401),
    *(
        Row(f"GET /accounts/social/{old}/", 301, 301, 301, 301)
        for old in ("connections", "signup", "login/cancelled", "login/error")
    ),
    Row("GET /accounts/github/login/", 200, 200, 200, 200),
    Row("GET /accounts/github/login/callback/", 401, 401, 401, 401),
    Row("GET /accounts/oidc/university/login/", 404, 404, 404, 404),
    Row("GET /accounts/oidc/university/login/callback/", 404, 404, 404, 404),
    Row("POST /accounts/oidc/university/logout/", 404, 404, 404, 404),
    Row("GET /accounts/oidc/university/logout/callback/", 302, 302, 302, 302),
    Row("POST /accounts/oidc/university/logout/backchannel/", 400, 400, 400, 400),
]


def arrange(scene):
    SocialApp.objects.create(provider="github", name="GitHub", client_id="site")
    ApiToken.issue(scene.owner, SECRET)
    scene.token = scene.owner.tokens.get()
    scene.owner.email = f"{SECRET}@example.org"
    scene.owner.save()
