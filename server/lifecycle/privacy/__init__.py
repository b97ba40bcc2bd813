"""What is held on a student, and how it goes: export, erasure and retention."""
