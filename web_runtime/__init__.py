"""Makes mobile_app/web/runtime/: Python for browsers, and the libraries that the phone's side imports."""
