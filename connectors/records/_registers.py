"""What the connectors to company registers share: which hits bear a name, and answers that may be absent."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from connectors.lookup import Answer, Original, Record, Service, Shape
from shoeleather.text.name_matching import Grade, compare_names


def bears_name(names: Iterable[str | None], asked: str) -> bool:
    """A register's search is loose, and gives many companies of other names."""
    return any(compare_names(name, asked) >= Grade.FULL for name in names if name)


def as_candidate(record: Record, asked: str) -> Record:
    """Marks a company that may be the one meant, so that no report quotes its record."""
    # A source is known by its original, so this must differ from the one that is stored once it is chosen.
    both = {"asked_for": asked, "from_the_register": record.original.content.decode(errors="replace")}
    return replace(
        record,
        title=f"One company that may be meant: {record.title}",
        url=f"{record.url}{'?' if '#' in record.url else '#'}candidate={quote(asked)}",
        original=Original(json.dumps(both, ensure_ascii=False, indent=1).encode(), "json"),
        is_near_match=True,
    )


def with_company(company: Shape, name: str, part: Shape) -> Original:
    """A part of a company's record does not give the company's name, so its original holds both answers."""
    both = b'{"company": %b, "%b": %b}' % (company.original.content, name.encode(), part.original.content)
    return Original(both, "json")


def if_present(service: Service, path: str, **details: Any) -> Answer | None:
    """Returns None where the service says 404. A web page that says so is a proxy's, and means an outage."""
    answer = service.get(path, also_accept=(404,), **details)
    if answer.status != 404:
        return answer
    if answer.text.lstrip().startswith("<"):
        answer.refuse("JSON")
    return None


def in_words(code: str | None) -> str:
    return (code or "").replace("-", " ").replace("_", " ").lower()
