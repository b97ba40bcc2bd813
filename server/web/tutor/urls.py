"""The addresses of a tutor's pages. A student, a course or an assignment travels in the query."""

from django.urls import include, path

from server.web.tutor import early_warnings
from server.web.tutor.assignments import editor, pages
from server.web.tutor.classes import cards, listing, rosters, settings, students
from server.web.tutor.lms import lms
from server.web.tutor.outcomes.diagnosis import diagnosis
from server.web.tutor.outcomes.gain import gain
from server.web.tutor.outcomes.progress import progress
from server.web.tutor.reports import catch_up, mastery, media, missed, student, student_plan

app_name = "classes"
_of_class = [
    path("", mastery.mastery, name="mastery"),
    path("student/", student.student, name="student"),
    path("student/sitting/", student.sitting, name="sitting"),
    path("student/plan/", student_plan.plan, name="plan"),
    path("student/trace/", catch_up.for_timeline, name="trace"),
    path("missed/", missed.missed, name="missed"),
    path("media/", media.media, name="media"),
    path("catch-up/", catch_up.for_class, name="catch_up"),
    path("assignments/", pages.assignments, name="assignments"),
    path("assignments/set/", editor.editor, name="set_assignment"),
    path("assignment/", pages.assignment, name="assignment"),
    path("assignment/act/", pages.act, name="act_on_assignment"),
    path("progress/", progress, name="progress"),
    path("gain/", gain, name="gain"),
    path("diagnosis/", diagnosis, name="diagnosis"),
    path("warnings/", early_warnings.warnings, name="warnings"),
    path("warnings/student/", early_warnings.warning, name="warning"),
    path("students/", students.students, name="students"),
    path("students/roster.csv", students.download, name="roster_csv"),
    path("students/add/", rosters.add_one, name="add_student"),
    path("students/roster/", rosters.upload, name="roster"),
    path("students/move/", students.move, name="move"),
    path("students/take-out/", students.take_out, name="take_out"),
    path("students/reset-code/", students.reset_code, name="reset_code"),
    path("students/join-code/", students.join_code, name="join_code"),
    path("students/cards/", cards.cards, name="cards"),
    path("lms/", lms, name="lms"),
    path("settings/", settings.settings, name="settings"),
]
urlpatterns = [path("", listing.classes, name="classes"), path("<int:school_class>/", include(_of_class))]
