import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hegemon.settings")
_site = get_wsgi_application()


def application(environment: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    from hegemon.games.answers import leave_games_to_workers

    leave_games_to_workers()  # not at import, as `hegemon serve` then forks its workers too
    return _site(environment, start_response)
