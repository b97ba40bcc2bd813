"""Two tutors, each with a class, at the pages on which classes are kept."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from server.accounts.models import Role, User
from server.classes import editing
from server.classes.enrolment import enrol, find_class
from server.web.tutor.access import address


def person(username, role=Role.STUDENT):
    return User.objects.create(username=username, name=username.title(), role=role, password="!")


class Desk(Client):
    """A member of staff, signed in, with one class at hand."""

    def __init__(self, user, school_class):
        super().__init__()
        self.user, self.school_class = user, school_class
        self.force_login(user)

    def open(self, page):
        return self.get(address(self.school_class, page))

    def send(self, page, **fields):
        return self.post(address(self.school_class, page), fields | ({"sure": ""} if page == "settings" else {}))

    def preview(self, text):
        return self.send("roster", file=SimpleUploadedFile("list.csv", text.encode()))

    def confirm(self, preview):
        return self.send("roster", kept=preview.context["kept"], mark=preview.context["plan"].mark)

    def add(self, text):
        assert self.confirm(self.preview(text)).status_code == 302

    @property
    def listed(self):
        return dict(self.school_class.students.values_list("username", "name"))


@pytest.fixture
def tutor(sums):
    """Of 7A, which has `ada`."""
    enrol(school_class := find_class("7A"), user := person("tutor", Role.TUTOR))
    sums.tutors.add(user)
    return Desk(user, school_class)


@pytest.fixture
def stranger(tutor):
    """Of 8B, which has `eve`."""
    enrol(school_class := editing.create("8B", 8, [], [user := person("stranger", Role.TUTOR)]), person("eve"))
    return Desk(user, school_class)


@pytest.fixture
def admin(tutor):
    return Desk(person("head", Role.ADMIN), tutor.school_class)
