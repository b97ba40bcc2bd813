from django.urls import path

from server.web.studio.publishing import views

urlpatterns = [
    path("publish/", views.publish, name="publish"),
    path("publish/check/", views.check, name="publish_check"),
    path("publish/changes/", views.changes, name="publish_changes"),
    path("publish/notions/", views.notion_advice, name="publish_notions"),
    path("publish/count/", views.count_answers, name="publish_count"),
    path("publish/used-up/", views.used_up_advice, name="publish_used_up"),
    path("publish/findings/", views.findings, name="publish_findings"),
]
