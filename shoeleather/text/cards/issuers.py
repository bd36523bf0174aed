"""Who a document's "we" is, and who wrote it."""

import re

from shoeleather.text.about import without_quotations
from shoeleather.text.blocks import Role
from shoeleather.text.cards.opening import Opening
from shoeleather.text.lexicon.documents import BODIES, LABELS, NO_AUTHOR
from shoeleather.text.lexicon.grammar import FUNCTION_WORDS
from shoeleather.text.names import find_names
from shoeleather.text.terms import has_legal_form

TITLE_PARTS = re.compile(r"\s(?:[|–—·»]|-{1,2})\s")

_LONGEST_NAME = 12  # words
_JOINERS = {"of", "and", "for", "the", "in", "on", "de", "&"}
_ADDRESS = re.compile(r",? (?:\d|Room |Suite |P\.?O\.? Box|For Immediate).*| News$", re.IGNORECASE)
_BYLINE = re.compile(r"(?:By|BY(?! AND)|Author:|Written by|From:) ([A-Z].{2,80})")
_ANNOUNCES = re.compile(
    r"\s*(?:\([^()]{0,120}\),? ?)*(?:, an? [^.]{0,200}?, )?(?:today|(?:has )?announce[sd] (?:today|that|its|the|a))\b"
)
_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")


def issuer_of(opening: Opening, kind: str, declared_title: str) -> str:
    """A name at the top may be only what the text is about, so it counts where the document is plainly issued."""
    if kind in ("contract", "e-mail"):
        return ""
    is_issued = bool(kind) or _says_we(opening)
    top = next(filter(None, (organisation_in(line.text) for line in opening.lines)), "")
    site = TITLE_PARTS.split(declared_title)[1:][-1:]
    if announcer := announcer_in(opening):
        return announcer
    if top and (is_issued or (not site and len(opening.lines) > 2)):
        return top
    if site and _is_name(site[0]) and not set(site[0].lower().split()) <= LABELS:
        return "" if any(site[0] in line.text for line in opening.lines[:1]) else site[0]
    return _speaking_in(opening) if kind == "press release" else ""


def _speaking_in(opening: Opening) -> str:
    """In a release with no letterhead, finds whoever announces, or the company that opens it and goes on as "we"."""
    first = opening.lede[0] if opening.lede else ""
    announcers = find_names(first.partition(" announce")[0]) if " announce" in first else []
    speakers = [name for name in find_names(first)[:1] if first.startswith(name) and _says_we(opening)]
    return next(filter(organisation_in, announcers + speakers), "")


def _says_we(opening: Opening) -> bool:
    return any(_WE.search(without_quotations(paragraph)) for paragraph in opening.lede)


def announcer_in(opening: Opening) -> str:
    """Finds the company of "Acme Inc. (NYSE: ACME) today reported"."""
    for paragraph in (paragraph for paragraph in opening.lede[:3] if re.search("today|announce", paragraph)):
        for name in find_names(paragraph[:300]):
            after = paragraph[paragraph.find(name) + len(name) :].removeprefix(".")
            is_listed = re.match(r" \([A-Z][\w ]{1,12}: ?[A-Z]", after)
            if (is_listed or has_legal_form(name)) and _ANNOUNCES.match(after):
                return name
    return ""


def author_of(opening: Opening, declared: str) -> str:
    bylines = (_BYLINE.match(line.text) for line in opening.lines if line.block.role in (Role.BODY, Role.ENVELOPE))
    names = (name for byline in bylines if byline for name in find_names(byline[1])[:1] if " " in name)
    is_a_default = NO_AUTHOR.intersection(declared.lower().split())
    return declared if declared and not is_a_default else as_name(next(names, ""))


def organisation_in(line: str) -> str:
    """Returns the organisation that a line of a letterhead names, if it says nothing else but an address."""
    name = _ADDRESS.sub("", re.sub(r"^(?:in|from|before) the |: .*", "", line, flags=re.IGNORECASE)).strip(" ,")
    words = name.lower().partition(",")[0].split()
    if not 1 < len(words) <= _LONGEST_NAME or not _is_name(name):
        return ""
    is_body = words[-1] in BODIES or any(word in BODIES and words[at + 1] == "of" for at, word in enumerate(words[:3]))
    return as_name(name) if is_body or has_legal_form(name) else ""


def as_name(name: str) -> str:
    """Takes a name out of capitals. A short word with no vowel, or a legal form such as LLC, is left as it is."""
    if not name.isupper():
        return name.strip()
    words = name.split()
    return " ".join(
        word.lower() if at and word.lower() in _JOINERS else word if _is_initialism(word) else word.title()
        for at, word in enumerate(words)
    )


def _is_initialism(word: str) -> bool:
    return (word not in ("LTD", "LTD.") and not re.search("[AEIOUY]", word)) or bool(
        re.fullmatch(r"(?:\w\.)+|AG|SA|AB|\w{1,2}&\w{1,2}", word)
    )


def _is_name(text: str) -> bool:
    words = text.split()
    is_capitalised = all(not word[0].islower() or word in _JOINERS or word == "plc" for word in words)
    return (
        is_capitalised and len(words) <= _LONGEST_NAME and not ({w.lower() for w in words} & FUNCTION_WORDS - _JOINERS)
    )
