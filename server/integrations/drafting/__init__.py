"""Drafts from a language model. They wait in their own table, which no release or export reads."""
