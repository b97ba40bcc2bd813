"""The certificate that a server makes for itself when no public authority can give it one."""

from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from notions.errors import Refused
from notions.invitation import code_of
from server.infra.home import home
from server.infra.storage.shared_home import fetch, shared_once

_FILE = "certificate.pem"


def own_certificate() -> Path:
    """One PEM file, with the key. It is never renewed, since every sign-in card pins it."""
    return home() / _FILE if (home() / _FILE).exists() else shared_once(_FILE, _new_pem)


def settle_certificate() -> None:
    """Makes this home and the bucket agree, if either has a certificate."""
    if (home() / _FILE).exists():
        shared_once(_FILE, _new_pem)
    else:
        fetch(_FILE)


def own_code() -> str:
    path = own_certificate()
    try:
        return code_of(x509.load_pem_x509_certificate(path.read_bytes()).public_bytes(Encoding.DER))
    except ValueError as error:
        raise Refused(f"{path} is damaged. Restore it from a backup, or delete it and print new cards.") from error


def _new_pem() -> str:
    """It names no address and depends on no clock: phones know it by its code alone."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Cinq")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(datetime(1970, 1, 1, tzinfo=UTC))
        .not_valid_after(datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC))  # RFC 5280's "no expiry"
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("cinq.invalid")]), critical=False)
        .sign(key, SHA256())
    )
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return (certificate.public_bytes(Encoding.PEM) + private).decode()
