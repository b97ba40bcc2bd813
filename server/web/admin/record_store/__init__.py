"""The record store that statements go to."""
