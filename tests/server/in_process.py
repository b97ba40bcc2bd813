"""The app's engine, syncing with the test's own database."""

from django.test import Client

from mobile_app.device.profile import Account, Profile
from mobile_app.device.shelf import Shelf
from mobile_app.device.store import Store
from mobile_app.device.study import DeviceStudy
from mobile_app.device.transport import Head
from server.accounts.models import User
from server.accounts.tokens import issue_token
from tests.blocking import sync


class InProcess:
    vouched = ""

    async def fetch(self, request, receive):
        reply = Client().generic(
            request.method, request.path, request.body or b"", "application/json", headers=request.headers
        )
        receive(head := Head(reply.status_code, reply["Content-Type"]), reply.getvalue())
        return head

    def close(self):
        pass


def study_of(username, course, folder):
    profile = Profile(Store(folder / f"{username}.sqlite3"), Shelf(folder / "parts"), lambda *_: InProcess())
    profile.set_account(Account("", username, username.title(), issue_token(User.objects.get(username=username))))
    profile.want(course)
    sync(profile)
    return DeviceStudy(profile, course)
