"""Lists of terms and decks of cards."""
