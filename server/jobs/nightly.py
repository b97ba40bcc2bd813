"""What a worker does each night."""

# Functions that take nothing. They run one after another, in this order, and one that fails does not stop the next.
NIGHTLY: tuple[str, ...] = (
    "server.backups.making.nightly",
    "server.privacy.sweeping.sweep",
    "server.accounts.signing_in.prune",
    "server.studio.importing.uploads.sweep",
    "server.quality.jobs.nightly",
    "server.releases.used_up.nightly",
    "server.usage.jobs.nightly",
    "server.studio.mapping.searching.nightly",
)
