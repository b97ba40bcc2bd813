# The Android package. `make apk` builds it; see docs/packaging.md.

[app]
title = Cinq
package.domain = org.cinq
package.name = cinq
version.filename = pyproject.toml
version.regex = \nversion = "(.+)"

# The first pattern leaves out every file, so that nothing lying in a checkout is shipped by accident.
source.dir = .
source.exclude_patterns = *[!/]
source.include_patterns = main.py, irt/*.py, notions/*.py, notions/locale/*.mo, mobile_app/*.*
source.exclude_dirs = irt/deep, irt/fitting, notions/authoring, notions/formats, mobile_app/pages, mobile_app/web, mobile_app/kivy_app/driving
source.exclude_exts = pyc

# Line 1 has recipes, which fix the versions. Line 2 is pure Python, at the versions in uv.lock, with what it depends on.
# Names take underscores, or python-for-android does not know them and adds a second, unpinned copy.
requirements =
    python3, sqlite3, openssl, kivy, numpy, pyjnius, android,
    attrs==26.2.0, cattrs==26.2.1, certifi, fsrs==6.3.4, pure_protobuf==3.1.5, typing_extensions==4.16.0

icon.filename = apk/icon.png
icon.adaptive_foreground.filename = apk/icon_foreground.png
icon.adaptive_background.filename = apk/icon_background.png
presplash.filename = apk/presplash.png
android.presplash_color = #2F55C8
orientation = all
fullscreen = 0

android.archs = arm64-v8a, armeabi-v7a
# Android 7.0, the oldest that numpy's recipe builds for.
android.minapi = 24
# From 35 on, Android draws an app under the system bars.
android.api = 34

android.permissions = android.permission.INTERNET
# A backup would copy students' tokens off the phone.
android.allow_backup = False
android.res_xml = apk/xml/data_extraction_rules.xml
# From r28, libraries are aligned for the 16 KB pages of newer phones.
android.ndk = 28c
android.extra_manifest_application_arguments = apk/application_attributes.txt
android.manifest.intent_filters = apk/join_links.xml
# A link goes to the app that is already open, rather than to a second copy.
android.manifest.launch_mode = singleTask
android.release_artifact = apk

p4a.bootstrap = sdl2
p4a.branch = master
p4a.commit = v2026.05.09

[buildozer]
log_level = 2
bin_dir = dist
