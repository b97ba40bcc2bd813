"""What a worker does each night."""

# Each chore's name for people, and a function that takes nothing. They run in this order, and one that fails does not
# stop the next.
NIGHTLY = {
    "backup": "server.backups.making.nightly",
    "expiry of old records": "server.privacy.sweeping.sweep",
    "expiry of sign-ins": "server.accounts.signing_in.prune",
    "clearing of uploads": "server.studio.importing.trays.sweep",
    "question statistics": "server.quality.jobs.nightly",
    "count of used-up chapters": "server.releases.used_up.nightly",
    "count of use": "server.usage.jobs.nightly",
    "tag suggestions": "server.studio.mapping.searching.nightly",
}
