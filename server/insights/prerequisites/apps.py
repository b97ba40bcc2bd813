from django.apps import AppConfig


class PrerequisitesConfig(AppConfig):
    name = "server.insights.prerequisites"
    label = "studio"  # its tables and migrations go by this
