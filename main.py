"""Where Android and iOS start the app: their build tools require this name, beside the packages."""

from mobile_app.__main__ import main

if __name__ == "__main__":
    main()
