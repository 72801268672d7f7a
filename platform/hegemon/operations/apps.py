from django.apps import AppConfig
from django.core import checks

from .checks import TAG, check_settings


class OperationsConfig(AppConfig):
    name = "hegemon.operations"

    def ready(self) -> None:
        checks.register(check_settings, TAG)
