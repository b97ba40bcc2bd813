"""A device's store, downloads and sync. No Kivy."""
