"""The addresses of the library's pages."""

from django.urls import path

from server.web.admin.library import offers, shelves, subscriptions

urlpatterns = [
    path("", shelves.library, name="library"),
    path("file/", shelves.upload, name="library_upload"),
    path("subscription/", subscriptions.subscription, name="subscription"),
    path("subscription/image/", subscriptions.image, name="subscription_image"),
    path("offers/", offers.offers, name="offers"),
    path("offers/school/", offers.subscriber, name="subscriber"),
]
