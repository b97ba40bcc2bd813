"""What only the web app says: whether it is ready offline, how to install it, and why it cannot run."""

from dataclasses import dataclass

from mobile_app.screens import words
from mobile_app.screens.blocks import Banner, Block, Screen, Text, card, heading, main, signpost, some
from mobile_app.screens.places import Back, ToInstall
from notions.language import N_, _

_INSTALL = N_("Add Cinq to your home screen")
# The page shows these itself, before the app has started or where it cannot.
STARTING = {
    "loading": N_("Getting Cinq ready to work offline. This is needed only once."),
    "opening": N_("Opening Cinq…"),
    "cut": N_("The download was cut. It goes on from where it stopped once you are online."),
    "insecure": N_("Your school's address has no certificate that this browser trusts, so Cinq cannot work offline."),
    "absent": N_("Your school's server cannot offer Cinq offline yet."),
    "unsupported": N_("This browser is too old, or too private, to run Cinq offline."),
    "engine": N_("Cinq could not start on this device. Your saved answers are kept."),
    "storage": N_("This browser does not let Cinq save your work. It may be out of space, or in private mode."),
    "full": N_("That could not be saved, because this device is out of space. Free some, then try again."),
    "elsewhere": N_("Cinq is open in another tab."),
}
TRY_AGAIN, USE_HERE, ONLINE = N_("Try again"), N_("Use it here"), N_("Study online instead")


@dataclass(frozen=True)
class InBrowser:
    is_installed: bool = False
    is_persistent: bool = False  # the browser has promised not to clear its storage by itself
    is_apple: bool = False


def notes(browser: InBrowser, unsent: int, *, is_ready: bool, in_full: bool) -> tuple[Block, ...]:
    at_risk = _("This browser may clear its storage, and with it the answers that are not sent. Go online soon.")
    return some(
        bool(unsent) and not browser.is_persistent and card(Text(at_risk)),
        in_full and is_ready and signpost("tick", _("Ready to work offline")),
        in_full
        and not browser.is_installed
        and signpost("download", _(_INSTALL), _("It then opens like any app."), ToInstall()),
    )


def how_to_install(browser: InBrowser) -> Screen:
    android = (
        heading(_("On Android")),
        Text(_("In Chrome, open the menu ⋮ and tap “Add to Home screen” or “Install app”.")),
    )
    apple = (
        heading(_("On an iPhone or iPad")),
        Text(_("In Safari, tap Share, then “Add to Home Screen”. Open Cinq from its icon, and sign in again there.")),
        Text(_("Do it while you are online, so that your answers are sent first.")),
    )
    why = Banner(_(_INSTALL), _("Your work is then safer too: a browser may clear a site that you have not visited."))
    body = (why, *apple, *android) if browser.is_apple else (why, *android, *apple)
    return Screen("", body, (main(_(words.DONE), Back()),), summary=_(_INSTALL))
