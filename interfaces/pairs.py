"""Reading a file of claims, each with its evidence."""

import json
import re
from itertools import groupby

from pydantic import BaseModel, StrictFloat, StrictInt, StrictStr, ValidationError

from connectors.errors import Unreadable
from connectors.readers.base import clean
from connectors.readers.decoding import decode
from shoeleather.errors import UsageError
from shoeleather.rules.checks.claims import Cited, Claim
from shoeleather.text.blocks import CELL_SEPARATOR, Block
from shoeleather.text.composing import compose
from shoeleather.text.plain import plain_blocks
from shoeleather.text.printed_tables import Piece, printed_table

MAX_EVIDENCE = 1_000_000  # characters

_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_WANTED = {"id": "a string or a number", "claim": "a string", "evidence": "a string, or a list of strings"}


class Pair(BaseModel):
    id: StrictStr | StrictInt | StrictFloat
    claim: str
    evidence: list[str]

    def as_claim(self) -> Claim:
        return Claim(self.claim, [_cited(text) for text in self.evidence if text.strip()])


def read_pairs(data: bytes, name: str) -> list[Pair]:
    """All of them or none, so that a slip on the last line does not waste a paid judge's work on the others."""
    try:
        lines = clean(decode(data, None)).split("\n") if data else []
    except Unreadable as error:
        raise UsageError(f"{name} cannot be read: {error}.") from error
    pairs = [_pair(line, f"{name}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]
    if not pairs:
        raise UsageError(f"{name} holds no pairs.")
    return pairs


def _pair(line: str, where: str) -> Pair:
    try:
        row = json.loads(line, strict=False, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise UsageError(f'{where} is not a JSON object. Write one a line: {{"id": …, "claim": …, "evidence": …}}')
    fields = {key.strip().lower(): _cleaned(value) for key, value in row.items()}
    if isinstance(fields.get("evidence"), str):
        fields["evidence"] = [fields["evidence"]]
    try:
        pair = Pair.model_validate(fields)
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        raise UsageError(f"{where} needs `{key}`, as {_WANTED[key]}.") from error
    if sum(map(len, pair.evidence)) > MAX_EVIDENCE:
        raise UsageError(f"{where} has more than {MAX_EVIDENCE:,} characters of evidence.")
    return pair


def _cleaned(value: object) -> object:
    if isinstance(value, list):
        return [clean(item) if isinstance(item, str) else item for item in value]
    return clean(value) if isinstance(value, str) else value


def _cited(text: str) -> Cited:
    """Lines with bars between their cells are read as a table, so that each figure has its row and its column."""
    blocks: list[Block] = []
    for is_table, group in groupby(text.splitlines(), lambda line: CELL_SEPARATOR in line or "-|" in line):
        lines, above = list(group), blocks[-1].text if blocks else ""
        blocks += (is_table and _table(lines, above)) or plain_blocks("\n".join([*lines, "\n"]))
    if not any(block.table for block in blocks):
        return Cited(text)
    document = compose(blocks)
    return Cited(document.text, document=document)


def _table(lines: list[str], above: str) -> list[Block]:
    rows = [re.sub(r"^\s*\|(.*)\|\s*$", r"\1", line).split("|") for line in lines if not _RULE.fullmatch(line)]
    if len(rows) < 2:
        return []
    first = next(at for at, row in enumerate(rows) if len(row) >= len(rows[-1]))
    pieces = [[Piece(cell.strip(), at, at + 1) for at, cell in enumerate(row) if cell.strip()] for row in rows[first:]]
    caption = "\n".join(filter(None, [above, *(cell.strip() for row in rows[:first] for cell in row)]))
    has_text_head = _RULE.fullmatch(lines[1]) and not re.search(r"\d", lines[0])
    return printed_table(pieces, caption, header_rows=1 if has_text_head else None)
