from django.urls import path

from server.web.studio.tagging import (
    chapter_list,
    chapter_page,
    chapter_removal,
    notion_list,
    notion_page,
    notion_picker,
)

urlpatterns = [
    path("", chapter_list.chapters, name="chapters"),
    path("chapter/", chapter_page.chapter, name="chapter"),
    path("chapter/tags/", chapter_page.tags, name="tags"),
    path("chapter/remove/", chapter_removal.remove, name="remove_chapters"),
    path("notions/", notion_list.notions, name="notions"),
    path("notions/options/", notion_picker.options, name="notion_options"),
    path("notions/merge/", notion_page.merge, name="merge_notions"),
    path("notion/", notion_page.notion, name="notion"),
]
