"""What a worker does each night."""

# Each chore's name for people, and a function that takes nothing. They run in this order, and one that fails does not
# stop the next.
NIGHTLY = {
    "backup": "server.lifecycle.backups.making.nightly",
    "expiry of old records": "server.lifecycle.privacy.sweeping.sweep",
    "expiry of sign-ins": "server.accounts.signing_in.prune",
    "clearing of uploads": "server.courses.scratch.sweep",
    "question statistics": "server.insights.quality.jobs.nightly",
    "count of used-up chapters": "server.insights.quality.used_up.nightly",
    "count of use": "server.insights.usage.jobs.nightly",
    "tag suggestions": "server.insights.prerequisites.jobs.nightly",
}
