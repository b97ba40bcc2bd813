from django.urls import path

from server.web.admin.planning import views

urlpatterns = [
    path("models/<slug:course>/plans/", views.plans, name="plans"),
    path("models/<slug:course>/plans/progress/", views.progress, name="plans_progress"),
]
