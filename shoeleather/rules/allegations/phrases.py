"""English phrases for accusations and what comes of them. Each pattern is matched on one sentence."""

import re
from functools import cache

from shoeleather.text.lexicon import AUTHORITIES, any_of
from shoeleather.text.word_lists import labelled_words, word_list, word_set

OFFENCES = labelled_words("allegations.offences")
WRONGS = OFFENCES.keys() | word_set("allegations.other_wrongs")
_WRONG = any_of(WRONGS)
_CASE = r"""(?:charges?|case|counts?|indictment|prosecution|allegations?|accusations?|lawsuit|suit|complaint|claims?
    |convictions?|verdict|investigation|inquiry|probe|proceedings|fine|penalty)"""
_ENDED = r"""(?:dismissed|dropped|withdrawn|withdrew|overturned|quashed|vacated|discontinued|abandoned
    |annulled|thrown\sout|threw\sout|struck\sout|set\saside)"""
_SUIT = r"(?:lawsuits?|suits?|complaints?|class[ -]action|(?:legal|civil|enforcement)\s(?:action|proceedings))"
_AN_AUTHORITY = r"the\s(?:(?-i:[A-Z]{3,5})|(?:\S+\s){0,4}?(?:commission|department|authority|agency|regulators?))"
_PROBE = r"(?:investigations?|inquiry|probe)"
_PAYS = r"(?P<verb>paid|pays|agreed(?=\s(?:\w+\s)?to\spay)|agrees(?=\sto\spay))"


@cache
def compiled(source: str) -> re.Pattern[str]:
    """Compiles one of the patterns below when it is first needed, as most processes need none."""
    return re.compile(rf"\b(?:{source})\b", re.IGNORECASE | re.VERBOSE)


# The group "verb" is the word whose subject, object and negation count.
CUES = {
    "dismissed": [
        r"(?P<verb>acquitted|acquits|acquittal|exonerated)",
        r"(?P<verb>found)\s(?:\S+\s){0,4}?not\sguilty",
        rf"(?P<verb>cleared)\s(?:\S+\s){{0,4}}?of\s(?:\S+\s){{0,3}}?(?:{_WRONG}|{_CASE})",
        rf"(?P<verb>{_ENDED}|drops|dismisses|overturns|quashes)\s(?:(?!for\s|after\s|over\s|appeal)[^\s,]+\s){{0,5}}?{_CASE}",
        rf"{_CASE}\b[^;]{{0,100}}?\s(?:was|were|been|is|are|be)\s(?:\w+\s)?(?P<verb>{_ENDED})",
    ],
    "convicted": [
        r"(?P<verb>convicted|convicts)",
        # People are also jailed while they wait for a trial.
        r"(?P<verb>jailed|imprisoned)\s(?:\S+\s){0,4}?for(?!.*\b(?:awaiting|pending|without|before\strial))",
        r"(?P<verb>found)\s(?:(?!not\s)\S+\s){0,4}?guilty",
        r"(?P<verb>pleaded|pled|pleads|plead)\sguilty",
        r"(?P<verb>sentenced)",
    ],
    "penalised": [
        r"(?P<verb>fined|penalised|penalized|censured|reprimanded|debarred)",
        r"(?P<verb>imposed|issued|handed|levied|hit)\s(?:\S+\s){0,5}?an?\s(?:(?!the\s)\S+\s){0,3}?(?:fine|penalty)",
        r"(?P<verb>ordered)\s(?:\S+\s){0,4}?to\spay\s(?:\S+\s){0,6}?(?:fines?|penalty|penalties|damages)",
        r"(?P<verb>paid|received)\s(?:an?|[£$€]\S+)\s(?:(?!the\s|for\s|to\s)\S+\s){0,3}?(?:fines?|penalty|penalties)",
        rf"(?P<verb>found)\sto\s(?:be\sin|have)\s(?:\w+\s)?{_WRONG}",
        r"(?P<verb>found|held)\s(?:\S+\s){0,3}?liable",
    ],
    # The other side settles too, so only whoever pays or was accused counts.
    "settled": [
        rf"{_PAYS}\s(?:(?!paid\s|pay\s(?<!to\spay\s))\S+\s){{0,16}}?to\s(?:settle|resolve)\s(?:\S+\s){{0,6}}?(?:{_CASE}|{_SUIT}|{_WRONG}|liability)",
        rf"{_PAYS}\s(?:(?!and\s|the\s)\S+\s){{0,8}}?(?:settlement|fines?|penalty|penalties)",
        rf"(?P<verb>agreed|reached)\s(?:\S+\s){{0,5}}?settlement\s(?:with\s{_AN_AUTHORITY}|to\s(?:resolve|settle)\s(?:\w+\s)?(?:charges|allegations))",
        r"(?P<verb>settled)\s[^;]{0,100}?(?:without|not)\sadmit(?:ting)?",
        rf"(?P<verb>settled)\s(?:\S+\s){{0,8}}?(?:{_CASE}|{_SUIT}),?\s(?:alleging\s|claiming\s)?that\s(?:it|he|she)",
        rf"(?P<verb>settled)\s(?:\S+\s){{0,4}}?(?:{_CASE}|{_SUIT})\s(?:brought|filed)\sby",
    ],
    "charged": [
        r"(?P<verb>indicted|indicts|prosecuted|arraigned|impeached)",
        r"(?P<verb>stood|went|put)\s(?:on\s)?trial",
        r"(?P<verb>pleaded|pled|pleads)\s(?:not\sguilty|no\scontest)",
        rf"{_AN_AUTHORITY}\s(?:\w+\s)?(?P<verb>charged)\s(?:[^\s£$€]+\s){{1,8}}?with",
        r"(?P<verb>charged)\s(?:\S+\s){0,8}?(?:indictment|felony|misdemeanou?r|criminal\scomplaint)",
        r"(?:arrested|indicted)\sand\s(?P<verb>charged)",
        r"charges\s(?:against\s[^,;]{1,60}?)?(?:were|been)\s(?P<verb>filed|brought|laid)",
        rf"(?P<verb>charged)\s(?:[^\s£$€]+\s){{0,8}}?(?:with|over)\s(?:\S+\s){{0,4}}?{_WRONG}",
        r"(?:police|prosecutors?)\s(?:\w+\s){0,2}?(?P<verb>charged)",
        rf"(?P<verb>faces?|facing|filed|brought|laid)\s(?:\S+\s){{0,3}}?(?:{_WRONG}\scharges?|charges?\s(?:of|against)|counts\sof)",
    ],
    "alleged": [
        r"(?P<verb>alleged?|alleges|alleging|allegedly|accused|accuses?|accusing|sued)",
        r"(?P<verb>allegations?|accusations?)\s(?:of|that|against)",
        rf"(?P<verb>claim(?:s|ed)?|suspected|suspicion)\s(?:that|of|[a-z]+(?<!\sa))\s(?:\S+\s){{0,10}}?{_WRONG}",
        rf"(?P<verb>filed|brought|launched|lodged)\s(?:[^\s,]+\s){{0,4}}?{_SUIT}\s(?:[^\s,]+\s){{0,6}}?against",
        rf"{_SUIT}\s(?:\w+\s){{0,2}}?(?P<verb>filed|brought|launched|lodged)\s(?:[^\s,]+\s){{0,6}}?against",
        rf"(?P<verb>faces|faced|facing)\s(?:[^\s,]+\s){{0,3}}?(?:{_SUIT}|allegations|accusations)",
        r"(?P<verb>named)\sas\s(?:a\s|the\s)?(?:co-)?defendants?",
        r"(?P<verb>sues|suing)",
    ],
    "investigated": [
        r"(?P<verb>arrested|investigated|investigating|raided)",
        r"(?P<verb>under)\s(?:\w+\s){0,2}?investigation",
        rf"(?P<verb>opened|launched|began|started|announced)\s(?:[^\s,]+\s){{0,4}}?{_PROBE}\s(?:(?:in|on)\s(?:\w+\s){{1,3}}?)?(?:into|against|of)",
        rf"(?P<verb>subject|target)\sof\s(?:[^\s,]+\s){{0,4}}?{_PROBE}",
    ],
}
_ACCUSATION = r"(?:allegations?|accusations?|claims?|findings?|charges?)"
# In the order in which a report gives them.
RESPONSES = {
    "denial": [
        r"(?P<verb>den(?:y|ies|ied))(?!\s(?:bail|entry|access|permission|parole))",
        r"(?P<verb>pleaded|pled|pleads)\snot\sguilty",
        rf"(?P<verb>(?:reject|dispute|refute|contest|dismiss)(?:e?s|e?d)?)\s(?:\S+\s){{0,3}}?{_ACCUSATION}",
        rf"""(?P<verb>said|says|called|described)\s(?:\S+\s){{0,6}}?{_ACCUSATION}\s(?:\S+\s){{0,4}}?
                "?(?:baseless|unfounded|untrue|false|without\smerit)""",
        rf"not\s(?P<verb>accept)\s(?:\S+\s){{0,5}}?(?:{_ACCUSATION}|decision|ruling|verdict)",
        r"(?P<verb>maintain(?:s|ed))\s\w+\sinnocence",
    ],
    "appeal": [
        r"(?P<verb>lodged|filed|launched)\san\sappeal",
        r"(?P<verb>will|would|(?:plans?|intends?)\sto)\sappeal",
        r"(?P<verb>appealed|appealing)(?!\s(?:for|to))",
    ],
    "no comment": [
        r"(?P<verb>declined?|refused?|declines)\sto\scomment",
        r"not\s(?:immediately\s)?(?P<verb>respond|reply)\sto\s(?:\S+\s){0,3}?(?:requests?|questions)",
        r"not\sbe\s(?P<verb>reached)\sfor\scomment",
    ],
}
# Earlier in its sentence, one of these makes a charge or a verdict only something that was said or supposed.
DOUBTED = r"""(?:if|unless|whether)\s[^,;]*\w | (?:wrongly|wrongfully|falsely|mistakenly|incorrectly|rumou?r\w*)
      | (?:people|some|many|critics|they|i)\s(?:\w+\s)?(?:say|saying|think|believe|hear|heard)
      | (?:den(?:y|ies|ied)|claim\w*|alleg\w+|untrue|false|not\strue|no\s\w+)\s(?:reports\s)?(?:that|he|she|it|they)"""
STAGES = {word: frozenset(statuses.split()) for word, statuses in labelled_words("allegations.stages").items()}
ENDED = word_set("allegations.ended")
DEEDS = word_set("allegations.deeds")
ADVERBS = word_set("allegations.adverbs")
CONDUCT = word_set("allegations.conduct")
REPRESENTATIVES = word_set("allegations.representatives")
UNREAL = word_set("allegations.unreal")
PROCEDURE = AUTHORITIES | word_set("allegations.other_procedure")
OUTCOME_WORDS = word_list("allegations.outcome_words")
