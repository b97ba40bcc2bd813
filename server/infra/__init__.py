"""Plumbing that knows nothing of schools: the home folder, locks, jobs and request guards."""
