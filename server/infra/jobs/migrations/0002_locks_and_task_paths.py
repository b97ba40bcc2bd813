"""Points stored tasks at the modules that now hold them."""

from django.db import migrations

_PATHS = {
    "server.jobs.refits.refit": "server.fitting.jobs.refit",
    "server.jobs.schedule.call": "server.run.worker.schedule.run_nightly",
    "server.quality.jobs.analysis": "server.insights.quality.jobs.analysis",
    "server.studio.importing.errands.errand": "server.web.studio.importing.jobs.run_file_job",
    "server.studio.mapping.searching.search": "server.insights.prerequisites.jobs.search",
    "server.studio.publishing.long_chapters.check": "server.web.studio.publishing.long_chapters.check",
    "server.usage.jobs.count": "server.insights.usage.jobs.count",
}


def move_tasks(apps, schema_editor):
    for job in apps.get_model("jobs", "Job").objects.filter(task__task_path__in=_PATHS).select_related("task"):
        task, arguments = job.task, job.task.args_kwargs["args"]
        task.task_path = _PATHS[task.task_path]
        # These two took a function's dotted path, and now take a name.
        if task.task_path.endswith(".run_nightly"):
            arguments[0] = job.name.removeprefix("nightly ")
        elif task.task_path.endswith(".run_file_job"):
            arguments[3] = arguments[3].rpartition(".")[2]
        task.save(update_fields=["task_path", "args_kwargs"])


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [
        migrations.RenameField("job", "turn", "lock"),
        migrations.RunPython(move_tasks, migrations.RunPython.noop),
    ]
