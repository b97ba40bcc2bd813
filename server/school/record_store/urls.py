from django.shortcuts import render
from django.urls import path

from server.accounts.models import Role
from server.pages.roles import only_for

_empty = only_for(Role.ADMIN)(lambda request: render(request, "school/school.html"))

urlpatterns = [path("record-store/", _empty, name="record_store")]
