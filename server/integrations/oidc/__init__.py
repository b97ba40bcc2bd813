"""Signing staff in through OpenID Connect."""
