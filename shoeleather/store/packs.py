"""Opens an evidence pack, which may come from anyone, and checks its RFC 3161 time stamp."""

import shutil
import stat
import unicodedata
import warnings
import zlib
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import certifi
from cryptography import x509
from pydantic import BaseModel
from rfc3161_client import VerificationError, VerifierBuilder, decode_timestamp_response

from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.store.files import DamagedFile

# Keys that only a pack's job.json and source records have.
IS_PACK = "is_pack"
ORIGINAL_WITHHELD = "original_withheld"
TIMESTAMP_FILE = "SHA256SUMS.tsr"

MAX_FILES = 200_000
MAX_DEPTH = 8
MAX_RATIO = 300  # more than the fastest deflate, with which packs are written, ever reaches
ALWAYS_ALLOWED_BYTES = 100_000_000

_DAMAGE = (BadZipFile, EOFError, ValueError, OverflowError, NotImplementedError, OSError, zlib.error)


class Timestamp(BaseModel):
    time: datetime
    authority: str


class BadTimestamp(ShoeleatherError):
    """Its message completes the words "The time stamp"."""


def unpack(pack: Path, scratch: Path) -> Path:
    """Returns the job's folder, which is one down if someone has unzipped the pack and zipped its folder."""
    try:
        with ZipFile(pack) as archive:
            entries = archive.infolist()
            _check_size(entries, pack, scratch)
            _check_entries(entries)
            for entry in (entry for entry in entries if not entry.is_dir()):
                (path := scratch / entry.filename).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(entry) as packed, path.open("xb") as file:
                    shutil.copyfileobj(packed, file)  # it reads no more than the size that was declared
    except _DAMAGE as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise DamagedFile(f"{pack.name} is not a ZIP file, or is damaged ({cause}).") from error
    roots = [path.parent for pattern in ("job.json", "*/job.json") for path in scratch.glob(pattern)]
    if not roots:
        raise DamagedFile(f"job.json is missing, so {pack.name} is not a whole evidence pack.")
    if roots[0] != scratch and (others := sorted(path.name for path in scratch.iterdir() if path != roots[0])):
        raise DamagedFile(f"{others[0]} is not in SHA256SUMS.")
    return roots[0]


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


def _check_size(entries: Sequence[ZipInfo], pack: Path, scratch: Path) -> None:
    size, allowed = (
        sum(entry.file_size for entry in entries),
        max(pack.stat().st_size * MAX_RATIO, ALWAYS_ALLOWED_BYTES),
    )
    if len(entries) > MAX_FILES:
        raise DamagedFile(f"{pack.name} holds more than {MAX_FILES:,} files.")
    if size > allowed:
        raise DamagedFile(f"{pack.name} would expand to {size:,} bytes, past the limit of {allowed:,} for its size.")
    if size > shutil.disk_usage(scratch).free:
        raise ShoeleatherError(f"Checking {pack.name} needs {size:,} bytes free in {scratch.parent}. Set TMPDIR.")


def _check_entries(entries: Sequence[ZipInfo]) -> None:
    seen = set()
    for entry in entries:
        name = entry.orig_filename.removesuffix("/")
        folded = unicodedata.normalize("NFC", name).casefold()  # many disks hold such names to be one
        if fault := "is there twice" if folded in seen else _fault(entry, name):
            raise DamagedFile(f"The pack's entry {name[:200]!r} {fault}.")
        seen.add(folded)


def _fault(entry: ZipInfo, name: str) -> str:
    steps = name.split("/")
    is_odd = not name.isprintable() or "\\" in name or ":" in name or any(not step.strip(". ") for step in steps)
    if is_odd or len(steps) > MAX_DEPTH or entry.filename != entry.orig_filename:
        return "is not a plain path inside the pack"
    if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        return "is a link, or not an ordinary file"
    if entry.flag_bits & 1:
        return "is locked with a password"
    # Other methods expand a block at a time, however large it turns out.
    return "" if entry.compress_type in (ZIP_STORED, ZIP_DEFLATED) else "is packed by a method other than deflate"


def _certificates(file: Path) -> list[x509.Certificate]:
    try:
        with warnings.catch_warnings(action="ignore"):  # some old roots have a serial number of 0
            return x509.load_pem_x509_certificates(file.read_bytes())
    except (OSError, ValueError):
        raise UsageError(f"{file} cannot be read as certificates in PEM form.") from None
