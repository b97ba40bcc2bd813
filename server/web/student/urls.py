from django.urls import path

from server.web.student import views

app_name = "play"
urlpatterns = [
    path("", views.courses, name="home"),
    path("-/join-class/", views.join, name="join"),  # no course is called that
    path("-/reading/", views.reading, name="reading"),
    path("<str:course>/", views.screen, name="course"),
    path("<str:course>/entered/", views.entered, name="entered"),
    path("<str:course>/picture/", views.picture, name="picture"),
    path("<str:course>/<slug:name>/", views.screen, name="screen"),
]
