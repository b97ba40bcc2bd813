from django.urls import include, path

from server.play.pages import home

app_name = "play"

_of_course = [
    path("", home.course, name="course"),
    path("chapters/", home.course, name="chapters"),
    path("chapter/", home.course, name="chapter"),  # ?chapter= and, for a harder quiz, &harder=1
    path("lesson/", home.course, name="lesson"),  # ?chapter=&lesson=, where 0 is the Essential
    path("practice/", home.course, name="practice"),  # ?notion=
    path("progress/", home.course, name="progress"),
    path("past/answers/", home.course, name="answers"),  # ?sitting=
    path("task/", home.course, name="task"),  # ?assignment=
    path("media/", home.course, name="media"),  # ?name=
    path("", include("server.play.sittings.urls")),
]
urlpatterns = [path("", home.courses, name="home"), path("<str:course>/", include(_of_course))]
