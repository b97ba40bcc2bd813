from django.http import HttpRequest
from ninja import Router

from server.accounts.pairing_codes import use_code
from server.accounts.throttling import address_of
from server.api.accounts import DECLINED, FromDevice, SignedIn, Typed, signed_in

router = Router(tags=["accounts"])


class Pairing(FromDevice):
    pairing_code: Typed


@router.post("/pair", auth=None, response={200: SignedIn, **DECLINED})
def pair(request: HttpRequest, pairing: Pairing) -> SignedIn:
    """Uses up the code that a student's browser shows, and signs this device in."""
    return signed_in(use_code(pairing.pairing_code, address_of(request)), pairing)
