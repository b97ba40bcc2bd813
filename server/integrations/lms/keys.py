"""Cinq's own key, and a platform as the LTI library knows it."""

from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat
from pylti1p3.registration import Registration

from server.integrations.lms.models import Platform, ToolKey


def tool_key() -> ToolKey:
    """Kept in the database, so that a district's servers share it and a restore keeps every registration working."""
    return ToolKey.objects.filter(pk=1).first() or ToolKey.objects.get_or_create(pk=1, defaults=_new_pair())[0]


def registration_of(platform: Platform) -> Registration:
    key = tool_key()
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_token_url(platform.token_url)
        .set_tool_private_key(key.private)
        .set_tool_public_key(key.public)
    )


def _new_pair() -> dict[str, str]:
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    return {
        "private": key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode(),
        "public": key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode(),
    }
