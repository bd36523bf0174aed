"""Words between quotation marks are someone's own, so no paraphrase may stand there."""

import re
from collections.abc import Iterator, Sequence

from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token

_SPEECH = re.compile(r"""(?<!\w)(?:"[^"\s][^"]*"|[“„][^“”„]+[”“]|«[^«»]+»|['‘]\w(?:[^'‘’]|['’](?=\w))*+['’](?!\w))""")
# An editor's cut, or an insertion in brackets.
_EDIT = re.compile(r"\.\s?\.\s?\.|…|\w*\[[^\[\]]*\]\w*")


def speech_faults(text: ParsedText, sources: Sequence[ParsedText]) -> Iterator[str]:
    """Figures and dates may be respelled, and are left to their own checks."""
    known = " | ".join(_spelled(source.words) for source in sources)
    for speech in _SPEECH.finditer(text.text):
        edits = [at for edit in _EDIT.finditer(text.text, *speech.span()) for at in edit.span()]
        bounds = [speech.start(), *edits, speech.end()]
        for start, end in zip(bounds[::2], bounds[1::2], strict=True):
            words = [word for word in text.words if start <= word.start < end]
            if words and _spelled(words) not in known:
                yield f"{speech[0]} is not word for word in the quotes"


def _spelled(words: Sequence[Token]) -> str:
    return f" {' '.join(word.key for word in words)} "
