from django.urls import path

from server.web.tutor.classes import cards, rosters, settings, students
from server.web.tutor.lms import lms

urlpatterns = [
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
