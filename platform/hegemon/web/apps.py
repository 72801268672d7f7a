from django.apps import AppConfig


class WebConfig(AppConfig):
    name = "hegemon.web"
    label = "pages"
