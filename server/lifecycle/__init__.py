"""How data is kept and how it goes: backups, export, erasure and retention."""
