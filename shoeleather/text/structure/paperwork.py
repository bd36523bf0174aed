"""Marks what a document or a web page says of itself and not of the world. It stays searchable, but is no finding.

A wrong mark would keep a fact out of a report, so each needs its own wording or shape in every block that gets it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.lexicon import MONTH_START

_SHORT = 160  # characters
_SHORT_NOTICE = 1000
_LONGEST_SIGNATURES = 60  # blocks
_FEWEST_ENTRIES = 4

_CONTENTS = re.compile(r"\W*(?:table of )?(?:contents|index(?: to [\w ]{5,50})?)\W*(?:page)?", re.IGNORECASE)
_ENTRY = re.compile(r"(?:(?P<leader>(?:\. ?){4,}|…{2,})[ |]*|[^\W\d][^\d|]?(?: \|)* )(?P<page>\d{1,3}|[ivx]{1,4})$")
_LIST_OF_WORKS = re.compile(
    r"[\W\d]*(?:references|bibliography|works cited|further reading|external links|see also|table of authorities"
    r"|exhibit index|index (?:to|of) exhibits)\W*",
    re.IGNORECASE,
)
_CITES = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b|://|\bdoi\b|\bISBN\b")
_CERTIFIES = re.compile(
    r"\bI, [^.]{0,5}[^:]{3,150}?\b(?:hereby )?certify\b|\bundersigned[^.]{0,150}\bcertif(?:y|ies)\b"
)
_CERTIFIED = re.compile(r"\b(?:[Tt]his [Rr]eport|[Tt]he Report|registrant|[Cc]ertifying officer|foregoing)\b")
_ATTESTS = re.compile(
    r"/s/|\bduly caused this\b|\bhas been signed below\b|\Ain witness whereof|\Aby order of the board"
    r"|\bsigned (?:on (?:its|their) behalf|(?:for and )?on behalf of the board)"
    r"|\A(?:yours (?:sincerely|faithfully|truly)|sincerely|very truly yours|respectfully submitted)\b\W*(?:\n|\Z)",
    re.IGNORECASE,
)
_DISCLAIMS = re.compile(
    r"""\b(?:contains?|includes?|constitutes?|are|identify|update|revise|reliance\son)\b[^.]{0,80}forward.looking\sstatements
      | \bforward.looking\sstatements\b[^.]{0,80}\b(?:involve|subject\sto|based\son|speak\sonly|guarantees)
      | \Awe\s(?:hereby\s)?consent\sto\sthe\s(?:incorporation|use|inclusion)
      | \bif\syou\s(?:are\snot\sthe\sintended\srecipient|have\sreceived\sthis\s[\w-]+\sin\serror)
      | \A\W*(?:indicate\sby\scheck\smark|check\sthe\sappropriate\sbox|if\san\semerging\sgrowth\scompany)""",
    re.IGNORECASE | re.VERBOSE,
)
_NOTICE = re.compile(
    r"\ball rights reserved|\A\W*(?:copyright\s|©|\(c\)\s)[^.]{0,12}(?:19|20)\d\d"
    r"|\Athis (?:story|article|piece) (?:was )?(?:first |originally |re)(?:appeared|published)",
    re.IGNORECASE,
)
_STAMP = re.compile(
    r"Case:? \d[\w:-]+ +Document:? .{0,120}|[A-Z]{2,10}[-_ ]?(?:[A-Z]{2,10}[-_ ])?0\d{4,9}"
    r"|\W*(?:(?:STRICTLY|HIGHLY|PRIVILEGED|PRIVATE|AND|&|CONFIDENTIAL|DRAFT|COPY)\b\W*)+"
    r"|(?:RECEIVED|FILED|ENTERED)[:\s]+[\w ,./:-]{0,12}\d{4}[\w :]{0,12}"
)
# Most blocks hold none of these, and are spared the slower patterns.
_MAY_DISCLAIM = re.compile("forward.looking|if you |If you |IF YOU |[Cc]heck|emerging growth|consent to")

_MAX_STAMP = 120

TIME_WORD = (
    rf"{MONTH_START}(?:[a-z]{{0,4}}(?:y|ch|il|e|ust|t|ber))?"
    r"|(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]*day)?|[ap]\.?m|at|on|in|of|t|z|st|nd|rd|th|m?s|seconds|(?-i:UTC|[A-Z]{1,3}T)"
)
FIELD_BREAK = re.compile(r" [·•|–—-] ")

_COUNTED = "views|comments|likes|readers"
# A count of years may be a fact, and so may a time that has no seconds or is in a sentence.
_AGE = re.compile(r"\b(?:(?:\d+|an?) (?:second|sec|minute|min|hour|hr|day|week)s? ago|just now)\b", re.IGNORECASE)
_CLOCK = re.compile(r"\b\d\d?:\d\d:\d\d\b")
_PAGE_STAMP = re.compile(
    rf"""^\W*(?:(?:this\s)?(?:page|site|report|data)\s(?:was\s)?)?(?:last\s)?
            (?:updated?|modified|refreshed|generated|rendered|retrieved|accessed)
            (?=.*(?:\b(?:19|20)\d\d\b|\d:\d\d|\d[/.]\d+[/.]\d|\d\s?(?:m?s|seconds)\b))
            (?!.*\d,\d\d\d\b)(?:[\d\W]|(?<![a-z])(?:{TIME_WORD})(?![a-z]))++$
      | ^\W*(?:(?:updated|posted|published)\s)?\d+\s(?:second|minute|min|hour|day|week)s?\sago\W*$
      | ^\W*(?:[\d,.]+k?\s(?:{_COUNTED}|min(?:ute)?s?\sread)|(?:{_COUNTED}):\s[\d,.]+k?)\W*$
      | ^\W*(?:request|session|ray|trace|build)[\s-]id\W+(?=\S*[a-f])[\da-f-]{{8,}}\W*$
      | ^\W*(?:©|copyright\s(?:©|\(c\)|\d{{4}})|you\sare\svisitor\b)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LABEL = re.compile(r"(?:[Bb]y )?[A-Z][^\W\d]*(?:[ .'’-]+(?:and )?[A-Z][^\W\d]*){0,3}")


def mark_paperwork(blocks: Sequence[Block]) -> list[Block]:
    marked = list(blocks)
    body = [
        at for at, block in enumerate(blocks) if block.role in (Role.BODY, Role.COLUMN_HEADS) and not _is_data(block)
    ]
    own = [blocks[at] for at in body]
    for finder in (_contents, _references, _certifications, _signatures, _single_blocks):
        for place, role in finder(own):
            if marked[body[place]] is own[place]:
                marked[body[place]] = replace(own[place], role=role)
    return marked


def is_page_stamp(line: str) -> bool:
    """Says whether it is a clock, counter or copyright line, which a page's main text sometimes takes in."""
    return len(line) <= _MAX_STAMP and (bool(_PAGE_STAMP.search(line)) or _is_byline_strip(line))


def with_clocks_stopped(line: str) -> str:
    """Gives a line as it would be at any visit: its ages, running clocks and stamps all read the same."""
    fields = FIELD_BREAK.split(line)
    for stamp in filter(is_page_stamp, fields if len(fields) > 1 else []):
        line = line.replace(stamp, "…")
    return without_ages(line if line.endswith(".") else _CLOCK.sub("…", line))


def without_ages(line: str) -> str:
    return _AGE.sub("…", line)


def _is_data(block: Block) -> bool:
    return bool(block.table and block.table.labels_cells) or block.kind in (Kind.TURN, Kind.QUESTION)


def _contents(blocks: Sequence[Block]) -> Iterator[tuple[int, Role]]:
    """Finds runs of short lines that end in rising page numbers, under a heading that says so or with dot leaders."""
    at = 0
    while at < len(blocks):
        text = blocks[at].text
        opens = len(text) < _SHORT and (_CONTENTS.fullmatch(text) or ((one := _ENTRY.search(text)) and one["leader"]))
        end = _end_of_entries(blocks, at) if opens else at
        yield from ((place, Role.CONTENTS) for place in range(at, end))
        at = max(end, at + 1)


def _end_of_entries(blocks: Sequence[Block], start: int) -> int:
    end, count, page = start, 0, 0
    for at in range(start, len(blocks)):
        block = blocks[at]
        if at - end > 5 or (len(block.text) > 2 * _SHORT and not _ENTRY.search(block.text[-20:])):
            break
        if entry := _ENTRY.search(block.text[-_SHORT:]):
            number = int(entry["page"]) if entry["page"].isdigit() else page
            if number < page:
                break
            end, count, page = at + 1, count + 1, number
    return end if count >= _FEWEST_ENTRIES else start


def _references(blocks: Sequence[Block]) -> Iterator[tuple[int, Role]]:
    is_listing = False
    for at, block in enumerate(blocks):
        if block.kind == Kind.HEADING and len(block.text) < _SHORT and _LIST_OF_WORKS.fullmatch(block.text):
            is_listing = True
        elif block.kind == Kind.HEADING and block.level:
            is_listing = False
        elif is_listing:
            is_entry = block.kind != Kind.PARAGRAPH or _CITES.search(block.text)
            is_listing = bool(is_entry) and len(block.text) < _SHORT_NOTICE
        if is_listing:
            yield at, Role.REFERENCES


def _certifications(blocks: Sequence[Block]) -> Iterator[tuple[int, Role]]:
    """Finds an officer's set words about the document itself. A sworn statement of facts is not one."""
    is_certifying = False
    for at, block in enumerate(blocks):
        if "certif" in block.text and _CERTIFIES.search(block.text):
            is_certifying = any(_CERTIFIED.search(other.text) for other in blocks[at : at + 3])
        elif is_certifying:
            is_certifying = bool(_CERTIFIED.search(block.text))
        if is_certifying:
            yield at, Role.CERTIFICATION


def _signatures(blocks: Sequence[Block]) -> Iterator[tuple[int, Role]]:
    """Finds the words of signing, and the names, titles and dates around them."""
    for at, block in enumerate(blocks):
        if len(block.text) > _SHORT_NOTICE / 2 or not _ATTESTS.search(block.text):
            continue
        yield at, Role.SIGNATURE
        for step, reach in ((-1, 2), (1, _LONGEST_SIGNATURES)):
            for place in range(at + step, min(max(at + step * (reach + 1), -1), len(blocks)), step):
                if not _is_signing_line(blocks[place], block):
                    break
                yield place, Role.SIGNATURE


def _is_signing_line(block: Block, signature: Block) -> bool:
    is_sentence = re.search(r"\b[a-z]+ [a-z]+ \S+\.(?:\s|$)|\d,\d{3}", block.text)
    is_next_part = re.match(r"\W*(?:exhibit|schedule|annex|appendix|item|part|p\.?s)\b", block.text, re.IGNORECASE)
    is_near = block.page == signature.page and block.speaker == signature.speaker
    return len(block.text) < 2 * _SHORT and is_near and not (is_sentence or is_next_part)


def _single_blocks(blocks: Sequence[Block]) -> Iterator[tuple[int, Role]]:
    for at, block in enumerate(blocks):
        text = block.text
        if len(text) < _SHORT and (_STAMP.fullmatch(text) or _is_byline_strip(text)):
            yield at, Role.STAMP
        elif (len(text) < 2 * _SHORT and _NOTICE.search(text)) or (
            _MAY_DISCLAIM.search(text) and _DISCLAIMS.search(" ".join(text[: _SHORT_NOTICE // 2].split()))
        ):
            yield at, Role.DISCLAIMER


def _is_byline_strip(line: str) -> bool:
    """Such as "By Jo Lin · 3 hours ago · 4 min read": labels of a few words, of which one changes by itself."""
    fields = re.split(r" [·•] ", line)
    labels = [field for field in fields if not _PAGE_STAMP.search(field)]
    return 1 < len(fields) > len(labels) and all(_LABEL.fullmatch(label) for label in labels)
