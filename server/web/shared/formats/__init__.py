"""Django's formats, where Cinq's differ."""
