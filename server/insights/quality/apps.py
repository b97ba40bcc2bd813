from django.apps import AppConfig
from django.db.models.signals import post_save


class QualityConfig(AppConfig):
    name = "server.insights.quality"

    def ready(self) -> None:
        from server.insights.quality.jobs import on_release

        post_save.connect(on_release, sender="releases.Release")
