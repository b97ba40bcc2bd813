from django.urls import path

from server.web.lms import configuration, launches, teachers

app_name = "lms"
urlpatterns = [
    path("login/", launches.login, name="login"),
    path("launch/", launches.launch, name="launch"),
    path("same-person/", launches.same_person, name="same_person"),
    path("closed/", launches.closed, name="closed"),
    path("keys/", configuration.key_set, name="keys"),
    path("canvas.json", configuration.for_canvas, name="canvas"),
    path("set-up/", teachers.set_up, name="set_up"),
    path("choose/", teachers.choose, name="choose"),
]
