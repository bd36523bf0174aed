"""Puts text from users, sources and models into Markdown so that it stays text."""

import re

from shoeleather.records.evidence import Quote
from shoeleather.records.printable import plain

_MARKUP = re.compile(r"[\\`*\[\]<>~]|\|(?=\s*:?-)|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#+=-]|#$")
_LIST_NUMBER = re.compile(r"^(\d{1,9})(?=[.)](?: |$))")


class Markdown(str):
    """Text that is already Markdown."""


def escape(value: object) -> Markdown:
    if isinstance(value, Markdown):
        return value
    return Markdown(_LIST_NUMBER.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", plain(value))))


def cell(value: object) -> Markdown:
    if isinstance(value, Markdown):
        return Markdown(re.sub(r"(?<!\\)\|", r"\\|", value))
    parts = re.split(r"( ?\| ?)", plain(value))
    return Markdown("".join(part.replace("|", "\\|") if at % 2 else escape(part) for at, part in enumerate(parts)))


def link(url: str) -> Markdown:
    if not url.startswith(("http://", "https://")):
        return escape(url)
    return Markdown("<" + re.sub(r"[<> ]", lambda match: f"%{ord(match.group()):02X}", plain(url)) + ">")


def linked(text: str, url: str) -> Markdown:
    return Markdown(f"[{escape(text)}]({link(url)})") if url.startswith(("http://", "https://")) else escape(text)


def quotation(quote: Quote, indent: int = 2) -> Markdown:
    """A record keeps its lines, and prose is unwrapped."""
    lines = quote.text.splitlines() if quote.is_record else [quote.text]
    return Markdown("“" + ("  \n" + " " * indent).join(escape(line) for line in lines if line.strip()) + "”")
