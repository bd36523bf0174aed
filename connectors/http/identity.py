"""How we tell a site who is asking. We never pass for a browser."""

import re
from importlib.metadata import version
from urllib.parse import quote

import httpx

from connectors.errors import ConnectorError, NeedsKey

PRODUCT_TOKEN = "Shoeleather"
SET_CONTACT = 'Set RESEARCH_CONTACT to your name and e-mail address, or run "research setup".'

_VERSION = version("shoeleather")
_ADDRESS = re.compile(r"[\w.+'%-]{1,64}@[\w-]+(?:\.[\w-]+)+")
# The words with which Wikimedia and the SEC refuse a program that does not say whose it is.
_WANTS_CONTACT = re.compile(r"robot policy|user-agent policy|undeclared automated tool", re.IGNORECASE)


def user_agent(contact: str, host: str) -> str:
    if f".{host}".rstrip(".").endswith(".sec.gov") and (plain := plain_contact(contact)):
        return plain
    about = quote(contact, safe=" @:/+,;=?&%<>") or "unattended research tool"
    return f"{PRODUCT_TOKEN}/{_VERSION} ({about}) httpx/{httpx.__version__}"


def plain_contact(contact: str) -> str:
    """The SEC's form, "Name address@example.org", as it refuses brackets and URLs. Empty with no e-mail address."""
    if not (address := _ADDRESS.search(contact)):
        return ""
    name = " ".join(re.findall(r"\w[\w.'-]*", re.sub(r"\S+://\S+|mailto:", "", contact.replace(address[0], " "))))
    return quote(f"{name or PRODUCT_TOKEN} {address[0]}", safe=" @+'%")


def wants_contact(error: ConnectorError) -> bool:
    return error.status == 403 and bool(_WANTS_CONTACT.search(error.body))


def missing_contact(who: str) -> NeedsKey:
    return NeedsKey(f"{who} refuses a program that gives no contact. {SET_CONTACT}", status=403)
