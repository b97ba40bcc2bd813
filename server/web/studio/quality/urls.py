from django.urls import path

from server.web.studio.quality import lists, question

urlpatterns = [
    path("quality/", lists.attention, name="quality"),
    path("quality/all/", lists.figures, name="quality_figures"),
    path("quality/map/", lists.question_map, name="quality_map"),
    path("quality/update/", lists.update, name="update_quality"),
    path("quality/progress/", lists.progress, name="quality_progress"),
    path("quality/question/", question.question_quality, name="question_quality"),
]
