from django.urls import path

from server.web.studio.importing import files, previews

urlpatterns = [
    path("import/", files.start, name="import"),
    path("import/preview/", previews.preview, name="import_preview"),
    path("import/columns/", previews.columns, name="import_columns"),
    path("import/confirm/", previews.confirm, name="import_confirm"),
    path("import/image/", previews.image, name="import_image"),
    path("import/template/", files.question_template, name="import_template"),
    path("import/answers/", files.answers, name="import_answers"),
    path("export/", files.export, name="export"),
    path("export/file/", files.exported, name="exported"),
]
