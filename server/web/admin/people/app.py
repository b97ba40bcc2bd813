"""Putting the Android app on the join page."""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext

from server.accounts.models import Role
from server.releases.apk import LARGEST_APK, apk_path, offer_apk
from server.web.admin.people.forms import ApkForm
from server.web.shared.limits import takes_up_to
from server.web.shared.replies import done
from server.web.shared.roles import PageRequest, only_for


@takes_up_to(LARGEST_APK + 10_000)
@only_for(Role.ADMIN)
def app(request: PageRequest) -> HttpResponse:
    form = ApkForm(request.POST, request.FILES) if request.method == "POST" else ApkForm()
    if form.is_valid():
        upload = form.cleaned_data["apk"]
        with form.refusing(), tempfile.TemporaryDirectory() as folder:
            with (path := Path(folder, "cinq.apk")).open("wb") as file:
                file.writelines(upload.chunks())
            offer_apk(path, f"“{upload.name}”")
            return done(request, gettext("The join page now offers this app."), reverse("school:app"))
    held = apk_path().stat() if apk_path().exists() else None
    offered = held and {"size": held.st_size, "since": datetime.fromtimestamp(held.st_mtime, UTC)}
    return form.page(request, "school/people/app.html", offered=offered, largest=LARGEST_APK // 1_000_000)
