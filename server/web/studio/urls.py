"""The studio's addresses. An id may hold any character, so it travels in the query: `?chapter=`, `?question=`."""

from django.urls import include, path

from server.web.studio import courses
from server.web.studio.beginning import next_steps, trial
from server.web.studio.drafting import asking, reviewing
from server.web.studio.importing import files, past_answers, previews
from server.web.studio.judging import case_page, report
from server.web.studio.mapping.graph import graph
from server.web.studio.mapping.suggestions import suggestions
from server.web.studio.publishing import publish_page
from server.web.studio.quality import lists, question
from server.web.studio.tagging import chapter_list, chapter_page, notion_list, notion_page, notion_picker
from server.web.studio.writing import editor, images, lessons, listing, settings

app_name = "studio"
_of_course = [
    path("", chapter_list.chapters, name="chapters"),
    path("chapter/", chapter_page.chapter, name="chapter"),
    path("chapter/tags/", chapter_page.tags, name="tags"),
    path("chapter/rulings/", chapter_page.rulings, name="rulings"),
    path("chapter/options/", chapter_page.chapter_options, name="chapter_options"),
    path("chapter/remove/", chapter_page.remove, name="remove_chapters"),
    path("notions/", notion_list.notions, name="notions"),
    path("notions/options/", notion_picker.options, name="notion_options"),
    path("notions/merge/", notion_page.merge, name="merge_notions"),
    path("notion/", notion_page.notion, name="notion"),
    path("graph/", graph, name="graph"),
    path("suggestions/", suggestions, name="suggestions"),
    path("advice/", report.advice, name="advice"),
    path("advice/next/", case_page.onward, name="next_case"),
    path("advice/case/", case_page.case_page, name="case"),
    path("questions/", listing.questions, name="questions"),
    path("question/", editor.question, name="question"),
    path("question/preview/", editor.preview, name="question_preview"),
    path("question/answers/", editor.answers, name="question_answers"),
    path("question/help/", editor.help_rows, name="question_help"),
    path("question/notions/", editor.notions, name="question_notions"),
    path("lessons/", lessons.lessons, name="lessons"),
    path("lessons/preview/", lessons.preview, name="lesson_preview"),
    path("model-drafts/", asking.model_drafts, name="model_drafts"),
    path("model-drafts/progress/", asking.progress, name="drafting_progress"),
    path("model-drafts/review/", reviewing.review, name="review_draft"),
    path("model-drafts/edit/", reviewing.edit, name="edit_draft"),
    path("settings/", settings.settings, name="settings"),
    path("media/", images.media, name="media"),
    path("images/", images.images, name="images"),
    path("images/upload/", images.upload, name="image_upload"),
    path("import/", files.start, name="import"),
    path("import/preview/", previews.preview, name="import_preview"),
    path("import/columns/", previews.columns, name="import_columns"),
    path("import/confirm/", previews.confirm, name="import_confirm"),
    path("import/image/", previews.image, name="import_image"),
    path("import/template/", files.question_template, name="import_template"),
    path("import/answers/", past_answers.upload, name="import_answers"),
    path("import/answers/preview/", past_answers.preview, name="answers_preview"),
    path("import/answers/undo/", past_answers.undo, name="undo_answers"),
    path("next-steps/", next_steps.next_steps, name="next_steps"),
    path("try/<slug:name>/", trial.screen, name="trial"),
    path("export/", files.export, name="export"),
    path("export/file/", files.exported, name="exported"),
    path("publish/", publish_page.publish, name="publish"),
    path("publish/check/", publish_page.check, name="publish_check"),
    path("publish/changes/", publish_page.changes, name="publish_changes"),
    path("publish/notions/", publish_page.notion_advice, name="publish_notions"),
    path("publish/count/", publish_page.count_answers, name="publish_count"),
    path("publish/used-up/", publish_page.used_up_advice, name="publish_used_up"),
    path("publish/findings/", publish_page.findings, name="publish_findings"),
    path("quality/", lists.attention, name="quality"),
    path("quality/all/", lists.figures, name="quality_figures"),
    path("quality/map/", lists.question_map, name="quality_map"),
    path("quality/update/", lists.update, name="update_quality"),
    path("quality/progress/", lists.progress, name="quality_progress"),
    path("quality/question/", question.question_quality, name="question_quality"),
]
urlpatterns = [path("", courses.courses, name="courses"), path("<slug:course>/", include(_of_course))]
