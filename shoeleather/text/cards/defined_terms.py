"""The short names that a document defines: Dabhol Power Company (DPC), or Acme Ltd (the "Company")."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from shoeleather.text.blocks import Block, Role
from shoeleather.text.names import find_names
from shoeleather.text.terms import has_legal_form

MOST_TERMS = 500
_LOOK_BACK = 250
_BRACKET = re.compile(r"\((?=[^()]*[A-Z])([^()]{2,200})\)")
_QUOTED = re.compile(r"[“\"]([^“”\"]{1,40}?)[,.]?[”\"]")
_BARE = re.compile(r"(?:the )?[A-Z][A-Za-z&.-]+(?: [A-Z][A-Za-z]+){0,2}")
_EARLIER_BRACKETS = re.compile(r"(?:\s*\([^()]*\))+,?\s*$")
# Words between a party's name and its definition: ", a Delaware corporation with its office in Dover".
_DESCRIPTION = re.compile(r",? (?:(?:together )?with|and) its [^()]*$|, an? [^()]*$")
_GLOSSARY = re.compile(r"glossary|definitions|defined terms|abbreviations", re.IGNORECASE)
_JOINER = re.compile(r"of|and|for|the|on|in|to|de|&")


def defined_terms(blocks: Sequence[Block]) -> dict[str, str]:
    """Returns what each defined term stands for.

    A term that is defined in two ways, as in two stories of a digest, is left out.
    """
    meanings: dict[str, list[str]] = defaultdict(list)
    for block in blocks:
        if block.is_record and block.section and _GLOSSARY.search(block.section[-1]):
            for term, _, name in (line.partition(" | ") for line in block.text.splitlines()):
                if has_legal_form(name) and _name_ending(name, term) == name and len(meanings) < MOST_TERMS:
                    meanings[term].append(name)
        elif "(" in block.text and block.role == Role.BODY and not block.table and len(meanings) < MOST_TERMS:
            for term, name in _definitions(" ".join(block.text.split())):
                meanings[term].append(name)
    return {term: names[0] for term, names in meanings.items() if len({_core(name) for name in names}) == 1}


def _definitions(text: str) -> Iterator[tuple[str, str]]:
    for bracket in _BRACKET.finditer(text):
        quoted = _QUOTED.findall(bracket[1])
        if not (quoted or _BARE.fullmatch(bracket[1])):
            continue
        before = _EARLIER_BRACKETS.sub("", text[max(bracket.start() - _LOOK_BACK, 0) : bracket.start()]).rstrip(" ,")
        for term in quoted or [bracket[1].removeprefix("the ")]:
            name = _spelled_out(term, before) or _name_ending(before, term)
            # Without quotation marks, "Paris (Texas)" defines nothing.
            is_defined = quoted or bracket[1].startswith("the ") or term in name or _spelled_out(term, before)
            is_term = term[0].isupper() or term in ("we", "us", "our")
            if name and name != term and is_defined and is_term and not _names_a_thing(term, before, name):
                yield term, name


def _names_a_thing(term: str, before: str, name: str) -> bool:
    """In "the bylaws of Acme Ltd (the “Amended Bylaws”)", the term is not Acme's."""
    head = term.split()[-1]
    return " " in term and head not in name and bool(re.search(rf"\b{re.escape(head.lower())}\b", before))


def _spelled_out(initials: str, before: str) -> str:
    """Returns the last words, if the initials are theirs. Small words may be skipped."""
    letters = [letter for letter in initials.removesuffix("s").lower() if letter.isalpha()]
    if not initials.removesuffix("s").isupper() or len(letters) < 2:
        return ""
    for word in reversed(list(re.finditer(r"[^\s/-]+", before))):
        if word[0][0].lower() == letters[-1] and (len(letters) > 1 or word[0][0].isupper()):
            letters.pop()
        elif not _JOINER.fullmatch(word[0]) and not word[0].endswith((".", "Inc", "Ltd")):
            return ""
        if not letters:
            return before[word.start() :]
    return ""


def _name_ending(before: str, term: str) -> str:
    before = _DESCRIPTION.sub("", before)[-100:]
    if not re.search(r"(?:[A-Z]\S*|plc)$", before):
        return ""
    names = [name for name in find_names(f"of {before}") if before.rstrip(".").endswith(name.rstrip("."))]
    name = max(names, key=len, default="")
    # "Gas and Electric Company" is one name, unless the term is taken from its last part.
    if name.count(" ") == 1 and name.endswith(" Company") and name.split()[0] not in term:
        first = _name_ending(before.removesuffix(f" and {name}"), term) if before.endswith(f" and {name}") else ""
        return f"{first} and {name}" if first and not has_legal_form(first) else name
    return name


def _core(name: str) -> str:
    return name.lower().removeprefix("the ")[:12]
