from django.apps import AppConfig


class SittingsConfig(AppConfig):
    name = "server.sittings"
    label = "play"  # its tables and migrations go by this
