"""What a document says of itself, and not of the world: its date, its header, its sign-off."""

import re

from shoeleather.text.flat import is_record

_HEADER_FIELD = re.compile(r"[-*\s]*(?:to|from|cc|bcc|date|sent|subject|re)\**:", re.IGNORECASE)
_FORMALITY = re.compile(
    r"""\bsigned\s(?:on\s(?:its|their)\sbehalf|(?:for\sand\s)?on\sbehalf\sof\sthe\sboard) | \Aby\sorder\sof\sthe\sboard
      | \Athis\s(?:story|article|piece)\s(?:was\s)?(?:first\s|originally\s|re)(?:appeared|published)
      | \Awe\shave\saudited\s | \Ai\b[^.]*\bam\s(?:very\s)?grateful\sto\b | \ball\srights\sreserved""",
    re.IGNORECASE | re.VERBOSE,
)


def is_formality(sentence: str) -> bool:
    lines = sentence.splitlines()
    is_header = is_record(sentence) and len(lines) > 1 and all(map(_HEADER_FIELD.match, lines))
    return is_header or bool(_FORMALITY.search(sentence))
