"""The addresses of an admin's pages."""

from django.urls import include, path

from server.web.admin import learned_plans, lms_platforms, school_year
from server.web.admin.calibration import calibration
from server.web.admin.fitting import health, refits, use
from server.web.admin.language_model import language_model
from server.web.admin.people import app, courses, staff, students
from server.web.admin.provider import provider
from server.web.admin.record_store import record_store

app_name = "school"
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
    path("calibration/", calibration, name="calibration"),
    path("usage/", use.usage, name="usage"),
    path("usage/survey/", use.survey, name="survey"),
    path("usage/progress/", use.progress, name="usage_progress"),
    path("models/<slug:course>/plans/", learned_plans.plans, name="plans"),
    path("models/<slug:course>/plans/progress/", learned_plans.progress, name="plans_progress"),
    path("staff/", staff.staff, name="staff"),
    path("staff/new/", staff.new_member, name="new_member"),
    path("staff/member/", staff.member, name="member"),
    path("staff/password/", staff.new_password, name="member_password"),
    path("staff/test-mail/", staff.test_mail, name="test_mail"),
    path("students/", students.students, name="students"),
    path("students/student/", students.student, name="student"),
    path("students/place/", students.place, name="student_place"),
    path("students/reset-code/", students.reset_code, name="student_code"),
    path("students/sign-out/", students.sign_out, name="student_sign_out"),
    path("students/merge/", students.merge, name="student_merge"),
    path("students/export/", students.download, name="student_export"),
    path("students/erase/", students.erase, name="student_erase"),
    path("courses/", courses.courses, name="courses"),
    path("courses/course/", courses.course, name="course"),
    path("library/", include("server.web.admin.library.urls")),
    path("app/", app.app, name="app"),
    path("year-end/", school_year.end_year, name="year_end"),
    path("year-end/leavers/", school_year.leavers, name="leavers"),
    path("platforms/", lms_platforms.platforms, name="platforms"),
    path("platforms/platform/", lms_platforms.platform, name="platform"),
    path("platforms/readmit/", lms_platforms.readmit, name="readmit"),
    path("language-model/", language_model, name="language_model"),
    path("provider/", provider, name="provider"),
    path("record-store/", record_store, name="record_store"),
    path("incoming/", include("server.web.admin.incoming.urls")),
]
