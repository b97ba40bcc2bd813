from django.urls import path

from server.web.admin.incoming import activities, people, tools

urlpatterns = [
    path("", tools.tools, name="incoming"),
    path("tool/", tools.tool, name="incoming_tool"),
    path("tool/file/", tools.upload, name="incoming_file"),
    path("tool/activities/", activities.activities, name="incoming_activities"),
    path("tool/people/", people.people, name="incoming_people"),
]
