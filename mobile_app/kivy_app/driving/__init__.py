"""Uses the app by touch, for the demo and the tests. It is left out of the APK."""
