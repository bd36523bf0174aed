"""Checking an RFC 3161 time stamp, which shows that a pack's checksums existed by a certain time."""

import warnings
from datetime import datetime
from pathlib import Path

import certifi
from cryptography import x509
from pydantic import BaseModel
from rfc3161_client import VerificationError, VerifierBuilder, decode_timestamp_response

from shoeleather.errors import ShoeleatherError, UsageError


class Timestamp(BaseModel):
    time: datetime
    authority: str


class BadTimestamp(ShoeleatherError):
    """Its message completes the words "The time stamp"."""


def check_timestamp(reply: bytes, stamped: bytes, roots: Path | None, nonce: int | None = None) -> Timestamp:
    """The signer must lead to one of `roots`, by default Mozilla's. A root that comes with a reply proves nothing."""
    verifier = VerifierBuilder(roots=_certificates(roots or Path(certifi.where())), nonce=nonce).build()
    try:
        response = decode_timestamp_response(reply)
        verifier.verify_message(response, stamped)
    except ValueError:
        raise BadTimestamp("cannot be read") from None
    except VerificationError:
        raise BadTimestamp("was refused, is for other checksums, or is signed under no root that you trust") from None
    [signer] = response.signed_data.signer_infos
    carried = map(x509.load_der_x509_certificate, response.signed_data.certificates)
    subject = next(c.subject for c in carried if (c.issuer, c.serial_number) == (signer.issuer, signer.serial_number))
    return Timestamp(time=response.tst_info.gen_time, authority=subject.rfc4514_string())


def _certificates(file: Path) -> list[x509.Certificate]:
    try:
        with warnings.catch_warnings(action="ignore"):  # some old roots have a serial number of 0
            return x509.load_pem_x509_certificates(file.read_bytes())
    except (OSError, ValueError):
        raise UsageError(f"{file} cannot be read as certificates in PEM form.") from None
