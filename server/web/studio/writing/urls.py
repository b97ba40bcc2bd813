from django.urls import path

from server.web.studio.writing import editor, images, lessons, listing, settings

urlpatterns = [
    path("questions/", listing.questions, name="questions"),
    path("question/", editor.question, name="question"),
    path("question/preview/", editor.preview, name="question_preview"),
    path("question/answers/", editor.answers, name="question_answers"),
    path("question/notions/", editor.notions, name="question_notions"),
    path("lessons/", lessons.lessons, name="lessons"),
    path("lessons/preview/", lessons.preview, name="lesson_preview"),
    path("settings/", settings.settings, name="settings"),
    path("media/", images.media, name="media"),
    path("images/", images.images, name="images"),
    path("images/upload/", images.upload, name="image_upload"),
]
