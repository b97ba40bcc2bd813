from django.urls import path

from server.web.admin.record_store.views import record_store

urlpatterns = [path("record-store/", record_store, name="record_store")]
