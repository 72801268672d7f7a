"""The site's settings, on a throw-away folder. HEGEMON_DATABASE_URL may name a PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["HEGEMON_DATA"] = tempfile.mkdtemp(prefix="hegemon-tests-")
os.environ["HEGEMON_SANDBOX"] = "local"
os.environ.pop("HEGEMON_REDIS_URL", None)
atexit.register(shutil.rmtree, os.environ["HEGEMON_DATA"], ignore_errors=True)

from hegemon.settings import *  # noqa: E402, F403

# A test is one long transaction, which rests while its bots play.
IDLE_TRANSACTION_MS = 0
PASSWORD_HASHERS = [
    "django.contrib.auth.hashers.MD5PasswordHasher"
]  # the real one is slow by design
INSTALLED_APPS += [  # noqa: F405
    f"allauth.socialaccount.providers.{name}" for name in ("github", "openid_connect")
]
WHITENOISE_AUTOREFRESH = True  # or every test client would list all the static files first
