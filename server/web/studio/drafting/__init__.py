"""Asking a language model for drafts, and reviewing them."""
