from django.urls import path

from server.web.tutor.reports import catch_up, mastery, media, missed, student, student_plan

urlpatterns = [
    path("", mastery.mastery, name="mastery"),
    path("student/", student.student, name="student"),
    path("student/sitting/", student.sitting, name="sitting"),
    path("student/plan/", student_plan.plan, name="plan"),
    path("student/trace/", catch_up.for_timeline, name="trace"),
    path("missed/", missed.missed, name="missed"),
    path("media/", media.media, name="media"),
    path("catch-up/", catch_up.for_class, name="catch_up"),
]
