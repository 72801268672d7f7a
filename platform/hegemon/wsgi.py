import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hegemon.settings")
application = get_wsgi_application()

from hegemon.games.answers import leave_games_to_workers  # noqa: E402

leave_games_to_workers()
