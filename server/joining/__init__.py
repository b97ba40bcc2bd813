"""How a phone finds and trusts this server: its certificate, the sign-in card, the join page and the APK."""
