from django.urls import path

from server.web.accounts import journal_page, password_pages, provider

urlpatterns = [
    path("", password_pages.account, name="account"),
    path("log/", journal_page.journal, name="journal"),
    path("email/", password_pages.email, name="email"),
    path("forgotten/", password_pages.forgotten, name="forgotten"),
    path("new-password/", password_pages.new_password, name="new_password"),
    path("reset-code/", password_pages.reset_code, name="reset_code"),
    path("provider/", provider.begin, name="provider"),
    path("provider/back/", provider.back, name="provider_back"),
    path("provider/link/", provider.link, name="provider_link"),
]
