#!/usr/bin/env bash
# Chromium without the pages that draw its own toolbar, and without a spare or new renderer for each page.
# A second --disable-features would replace Playwright's, so these are added to it.
unused=InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIOmniboxPopup,WebUIReloadButton
exec chromium "${@/#--disable-features=/--disable-features=$unused,RenderDocument,SpareRendererForSitePerProcess,}"
