from django.urls import URLPattern, URLResolver, include, path

from server.web.student import chapters, courses, home, past, plan, progress, reading, tasks

app_name = "play"

_of_course: list[URLPattern | URLResolver] = [
    path("", home.home, name="course"),
    path("grade/", home.choose_grade, name="grade"),
    path("not-now/", home.decline_placement, name="not_now"),
    path("plan/", plan.plan, name="plan"),
    path("goal/", plan.goal, name="goal"),
    path("chapters/", chapters.chapters, name="chapters"),
    path("chapter/", chapters.chapter, name="chapter"),  # ?chapter= and, for a harder quiz, &harder=1
    path("practice/", chapters.practice, name="practice"),  # ?notion=
    path("lesson/", reading.lesson, name="lesson"),  # ?chapter=&lesson=, where 0 is the Essential
    path("media/", reading.media, name="media"),  # ?chapter=&name=
    path("progress/", progress.progress, name="progress"),
    path("past/", past.past, name="past"),
    path("past/answers/", past.answers, name="answers"),  # ?sitting=
    path("tasks/", tasks.tasks, name="tasks"),
    path("task/", tasks.task, name="task"),  # ?assignment=
    path("", include("server.web.student.sittings.urls")),
]
urlpatterns = [path("", courses.courses, name="home"), path("<str:course>/", include(_of_course))]
