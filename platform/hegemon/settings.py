"""All settings, fed by HEGEMON_* variables. docs/operators.md describes each."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from csp.constants import NONCE, NONE, SELF

from arena.bundles.bundle import BundleLimits
from hegemon.lib import backends, login_providers
from hegemon.lib import environment as env
from sandbox.choice import KINDS

django_stubs_ext.monkeypatch()  # lets annotations such as ModelAdmin[Bot] run

# Hegemon

DATA = env.data_folder()
PUBLIC_URL = env.url("PUBLIC_URL", ("http", "https"), "https://bots.example.org")
PUBLIC_URL = PUBLIC_URL.rstrip("/").lower()
REDIS_URL = env.url("REDIS_URL", ("redis", "rediss", "redis+socket"), "redis://localhost:6379/0")
SANDBOX = env.choice("SANDBOX", KINDS, "auto")
ALLOW_UNCONFINED = env.flag("ALLOW_UNCONFINED")
DEMO = env.flag("DEMO")
OPEN_SIGNUP = env.flag("OPEN_SIGNUP", default=True)
SOCIALACCOUNT_PROVIDERS = login_providers.from_environment()
PASSWORDS = env.flag("PASSWORDS", default=True)
if not (PASSWORDS or SOCIALACCOUNT_PROVIDERS):
    raise env.invalid_setting("PASSWORDS", "1, until OpenID Connect or GitHub is set up")
TRUSTED_PROXIES = env.number("TRUSTED_PROXIES", 0, least=0)

BUNDLE_LIMITS = BundleLimits(
    upload_mib=env.number("UPLOAD_MIB", BundleLimits.upload_mib),
    unpacked_mib=env.number("UNPACKED_MIB", BundleLimits.unpacked_mib),
    files=env.number("UNPACKED_FILES", BundleLimits.files),
)
VERSIONS_KEPT = env.number("VERSIONS_KEPT", 20, least=2)
BOTS_PER_OWNER = env.number("BOTS_PER_OWNER", 20)
UPLOADS_PER_HOUR = env.number("UPLOADS_PER_HOUR", 60)
CHALLENGES_PER_HOUR = env.number("CHALLENGES_PER_HOUR", 30)
TABLES = env.number("TABLES", 200, least=0, most=1000)
TABLES_PER_VISITOR = env.number("TABLES_PER_VISITOR", 3)
TABLE_IDLE_MINUTES = env.number("TABLE_IDLE_MINUTES", 15, most=10_000)
API_CALLS_PER_MINUTE = env.number("API_CALLS_PER_MINUTE", 1200)
# A whole class may share one address, so these are generous. Wrong passwords are limited by name.
SIGNUPS_PER_HOUR = env.number("SIGNUPS_PER_HOUR", 200)
LOGINS_PER_MINUTE = env.number("LOGINS_PER_MINUTE", 120)

MODELS = env.models()
SITE_DOLLARS = env.amount("SITE_DOLLARS", 20)
OWNER_DOLLARS = env.amount("OWNER_DOLLARS", 2)
PLAY_DOLLARS = env.amount("PLAY_DOLLARS", 1)

OPEN_GAMES = env.number("OPEN_GAMES", 64, most=500)
REMOTE_GRACE_SECONDS = env.number("REMOTE_GRACE_SECONDS", 120, most=3600)
TRICKLE_SECONDS = env.number("TRICKLE_SECONDS", 600)
LEASE_SECONDS = env.number("LEASE_SECONDS", 20, least=5, most=3600)

LOG_DAYS = env.number("LOG_DAYS", 30, least=0, most=36_500)
FRAMES_MIB = env.number("FRAMES_MIB", 256)
METRICS_TOKEN = env.text("METRICS_TOKEN")
HEARTBEAT_FILE = env.text("HEARTBEAT_FILE")

# Django

DEBUG = env.flag("DEBUG")
SECRET_KEY = env.text("SECRET_KEY") or env.kept_secret_key(DATA)
ROOT_URLCONF = "hegemon.urls"
WSGI_APPLICATION = "hegemon.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "hegemon.accounts",
    "hegemon.jobs",
    "hegemon.games",
    "hegemon.bots",
    "hegemon.ladders",
    "hegemon.spending",
    "hegemon.remote",
    "hegemon.matches",
    "hegemon.uploads",
    "hegemon.tables",
    "hegemon.reviews",
    "hegemon.drawings",
    "hegemon.challenges",
    "hegemon.tournaments",
    "hegemon.contests",
    "hegemon.operations",
    "hegemon.web",
    "hegemon.web.viewer",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    *(f"allauth.socialaccount.providers.{name}" for name in SOCIALACCOUNT_PROVIDERS),
    "django_htmx",
    "ninja",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "hegemon.web.static_files.StaticFilesMiddleware",
    "csp.middleware.CSPMiddleware",
    "hegemon.web.form_middleware.SendOnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "hegemon.web.form_middleware.ExpiredLoginMiddleware",
    "hegemon.web.middleware.RefusalMiddleware",
    "hegemon.web.accounts.middleware.LoginMethodsMiddleware",
]

# Inside the package when installed from a wheel, else at the top of the checkout.
TEMPLATE_FOLDER = Path(__file__).with_name("templates")
if not TEMPLATE_FOLDER.is_dir():
    TEMPLATE_FOLDER = Path(__file__).parents[2] / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [TEMPLATE_FOLDER],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "hegemon.web.banners.banners",
            ],
            "builtins": ["hegemon.web.templatetags.parts", "hegemon.web.templatetags.hosted_games"],
        },
    }
]
FORM_RENDERER = "hegemon.web.shortcuts.Renderer"

# Storage

DATABASES = {"default": backends.database(DATA, LEASE_SECONDS)}
IDLE_TRANSACTION_MS = 2000 * LEASE_SECONDS
STORAGES = {
    "default": backends.file_store(DATA),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # no collectstatic step

# Rate limits are counted in the database, so that the whole site works when Redis is down.
# API calls are too many for that: each web process counts its own.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "hegemon_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "process": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    },
}

# Security

ALLOWED_HOSTS = env.text("ALLOWED_HOSTS").replace(",", " ").split()
ALLOWED_HOSTS += ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    if not _public.hostname or f"{_public.scheme}://{_public.netloc}" != PUBLIC_URL:
        raise env.invalid_setting(
            "PUBLIC_URL", "a host with no path, like https://bots.example.org"
        )
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CSRF_FAILURE_VIEW = "hegemon.web.unsent_forms.csrf_failure"
ALLAUTH_TRUSTED_PROXY_COUNT = NINJA_NUM_PROXIES = TRUSTED_PROXIES
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF, NONCE],  # the nonce is for the script and style of a game
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF, *login_providers.form_targets(SOCIALACCOUNT_PROVIDERS)],
        "frame-ancestors": [NONE],
    }
}

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "my-bots"
ACCOUNT_ADAPTER = "hegemon.web.accounts.adapters.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "hegemon.web.accounts.forms.LoginForm",
    "signup": "hegemon.web.accounts.forms.SignupForm",
    "change_password": "hegemon.web.accounts.forms.ChangePasswordForm",
    "set_password": "hegemon.web.accounts.forms.SetPasswordForm",
    "reset_password_from_key": "hegemon.web.accounts.forms.ResetPasswordKeyForm",
}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*", "password2*"]
ACCOUNT_USERNAME_BLACKLIST = ["house"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_PREVENT_ENUMERATION = "strict"  # so an address that someone only typed blocks nobody
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Hegemon] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_RATE_LIMITS = {
    "signup": f"{SIGNUPS_PER_HOUR}/h/ip",
    "login": f"{LOGINS_PER_MINUTE}/m/ip",
    "login_failed": f"{max(10, LOGINS_PER_MINUTE // 2)}/m/ip,5/5m/key",
    "reset_password_from_key": f"{LOGINS_PER_MINUTE}/m/ip",
}
SOCIALACCOUNT_ADAPTER = "hegemon.web.accounts.adapters.ProviderAdapter"
SOCIALACCOUNT_FORMS = {"signup": "hegemon.web.accounts.forms.ProviderSignupForm"}
SOCIALACCOUNT_AUTO_SIGNUP = False  # a username is public, and a provider's may be a student ID
SOCIALACCOUNT_QUERY_EMAIL = True

# Without a mail server, messages are dropped: they hold secret links, so no log may get them.
_mail_url = env.url("EMAIL_URL", ("smtp", "smtp+tls", "smtp+ssl"), "smtp+tls://user:pw@host:587")
HAS_MAIL = bool(_mail_url)
globals().update(environ.Env.email_url_config(_mail_url or "dummymail://"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.text("EMAIL_FROM", "hegemon@localhost")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(message)s", "datefmt": "%F %T"}},
    "filters": {"repeats": {"()": "hegemon.lib.log_filters.RepeatedWarningFilter"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["repeats"]}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"hegemon": {"level": "INFO"}, "django.request": {"level": "ERROR"}},
}
