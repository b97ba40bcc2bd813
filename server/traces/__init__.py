"""Students' logs: synced from devices, or imported from files."""
