"""How each kind of question is put to a student, read, and shown once it is marked."""
