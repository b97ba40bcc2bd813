from django.urls import path

from server.web.admin.fitting import health, refits, use

urlpatterns = [
    path("", health.health, name="health"),
    path("refused/", health.refused_records, name="refused"),
    path("models/", refits.courses, name="models"),
    path("models/<slug:course>/", refits.course_models, name="course_models"),
    path("models/<slug:course>/start/", refits.start, name="start_refit"),
    path("models/<slug:course>/progress/", refits.progress, name="refit_progress"),
    path("models/<slug:course>/refit/", refits.refit, name="refit"),
    path("models/<slug:course>/ranking/", refits.rank, name="ranking"),
    path("models/<slug:course>/rollback/", refits.rollback, name="rollback"),
    path("models/<slug:course>/schedule/", refits.schedule, name="schedule"),
    path("usage/", use.usage, name="usage"),
    path("usage/progress/", use.progress, name="usage_progress"),
]
