from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class AccountsConfig(AppConfig):
    name = "hegemon.accounts"

    def ready(self) -> None:
        autodiscover_modules("cleanup")  # where each app receives the signals of deletion.py
