from django.urls import path

from server.web.admin.people import app, courses, staff, students

urlpatterns = [
    path("staff/", staff.staff, name="staff"),
    path("staff/new/", staff.new_member, name="new_member"),
    path("staff/member/", staff.member, name="member"),
    path("staff/password/", staff.new_password, name="member_password"),
    path("staff/test-mail/", staff.test_mail, name="test_mail"),
    path("students/", students.students, name="students"),
    path("students/student/", students.student, name="student"),
    path("students/reset-code/", students.reset_code, name="student_code"),
    path("students/sign-out/", students.sign_out, name="student_sign_out"),
    path("students/merge/", students.merge, name="student_merge"),
    path("students/export/", students.download, name="student_export"),
    path("students/erase/", students.erase, name="student_erase"),
    path("courses/", courses.courses, name="courses"),
    path("courses/course/", courses.course, name="course"),
    path("app/", app.app, name="app"),
]
