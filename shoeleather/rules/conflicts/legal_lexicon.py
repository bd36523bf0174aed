"""English phrases for accusations and what comes of them. Each pattern is matched on one sentence."""

import re

from shoeleather.text.lexicon import any_of, labelled, words

# Words for one kind of wrongdoing count as one word.
OFFENCES = labelled(
    {
        "fraud": "fraud frauds fraudulent fraudulently defraud defrauded defrauding scam swindle swindled",
        "bribery": "bribery bribe bribes bribed bribing kickback kickbacks corruption corrupt",
        "theft": "theft steal stole stolen stealing embezzlement embezzled embezzling misappropriated",
        "laundering": "laundering laundered launder",
        "forgery": "forgery forged forging falsified falsifying falsify falsification altered altering faked doctored",
        "pollution": "pollution polluting polluted dumping dumped dump",
        "assault": "assault assaulted assaulting",
        "harassment": "harassment harassed harassing bullying bullied",
        "killing": "murder murdered murdering manslaughter homicide",
        "evasion": "evasion evading evaded",
        "cartel": "cartel collusion colluded colluding fixing rigging rigged",
        "insider": "insider",
        "smuggling": "smuggling smuggled trafficking",
        "discrimination": "discrimination discriminated discriminating",
        "perjury": "perjury",
        "arson": "arson",
        "rape": "rape raped raping",
        "extortion": "extortion blackmail",
        "obstruction": "obstruction obstructing",
        "driving": "speeding driving",
        "spying": "espionage spying",
    }
)
WRONGS = OFFENCES.keys() | words("""
    misconduct wrongdoing abuse abused illegal illegally unlawful unlawfully breach breached breaches breaching violated
    violating violation violations negligence negligent misled misleading lied concealed hid cheated underpaid
    overcharged overbilled inflated neglect
    conspiracy conspiring conspired offence offences offense offenses crime crimes criminal count counts treason robbery
    racketeering possession lying burglary larceny kidnapping sedition contempt tampering felony misdemeanor deceiving
""")
_WRONG = any_of(WRONGS)
_CASE = r"""(?:charges?|case|counts?|indictment|prosecution|allegations?|accusations?|lawsuit|suit|complaint|claims?
    |convictions?|verdict|investigation|inquiry|probe|proceedings|fine|penalty)"""
_ENDED = r"""(?:dismissed|dropped|withdrawn|withdrew|overturned|quashed|vacated|discontinued|abandoned
    |annulled|thrown\sout|threw\sout|struck\sout|set\saside)"""
_SUIT = r"(?:lawsuits?|suits?|complaints?|class[ -]action|(?:legal|civil|enforcement)\s(?:action|proceedings))"
_AN_AUTHORITY = r"the\s(?:(?-i:[A-Z]{3,5})|(?:\S+\s){0,4}?(?:commission|department|authority|agency|regulators?))"
_PROBE = r"(?:investigations?|inquiry|probe)"
_PAYS = r"(?P<verb>paid|pays|agreed(?=\s(?:\w+\s)?to\spay)|agrees(?=\sto\spay))"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{source})\b", re.IGNORECASE | re.VERBOSE)


# The group "verb" is the word whose subject, object and negation count.
CUES = {
    "dismissed": [
        _pattern(r"(?P<verb>acquitted|acquits|acquittal|exonerated)"),
        _pattern(r"(?P<verb>found)\s(?:\S+\s){0,4}?not\sguilty"),
        _pattern(rf"(?P<verb>cleared)\s(?:\S+\s){{0,4}}?of\s(?:\S+\s){{0,3}}?(?:{_WRONG}|{_CASE})"),
        _pattern(
            rf"(?P<verb>{_ENDED}|drops|dismisses|overturns|quashes)\s(?:(?!for\s|after\s|over\s|appeal)[^\s,]+\s){{0,5}}?{_CASE}"
        ),
        _pattern(rf"{_CASE}\b[^;]{{0,100}}?\s(?:was|were|been|is|are|be)\s(?:\w+\s)?(?P<verb>{_ENDED})"),
    ],
    "convicted": [
        _pattern(r"(?P<verb>convicted|convicts)"),
        # People are also jailed while they wait for a trial.
        _pattern(r"(?P<verb>jailed|imprisoned)\s(?:\S+\s){0,4}?for(?!.*\b(?:awaiting|pending|without|before\strial))"),
        _pattern(r"(?P<verb>found)\s(?:(?!not\s)\S+\s){0,4}?guilty"),
        _pattern(r"(?P<verb>pleaded|pled|pleads|plead)\sguilty"),
        _pattern(r"(?P<verb>sentenced)"),
    ],
    "penalised": [
        _pattern(r"(?P<verb>fined|penalised|penalized|censured|reprimanded|debarred)"),
        _pattern(
            r"(?P<verb>imposed|issued|handed|levied|hit)\s(?:\S+\s){0,5}?an?\s(?:(?!the\s)\S+\s){0,3}?(?:fine|penalty)"
        ),
        _pattern(r"(?P<verb>ordered)\s(?:\S+\s){0,4}?to\spay\s(?:\S+\s){0,6}?(?:fines?|penalty|penalties|damages)"),
        _pattern(
            r"(?P<verb>paid|received)\s(?:an?|[£$€]\S+)\s(?:(?!the\s|for\s|to\s)\S+\s){0,3}?(?:fines?|penalty|penalties)"
        ),
        _pattern(rf"(?P<verb>found)\sto\s(?:be\sin|have)\s(?:\w+\s)?{_WRONG}"),
        _pattern(r"(?P<verb>found|held)\s(?:\S+\s){0,3}?liable"),
    ],
    # The other side settles too, so only whoever pays or was accused counts.
    "settled": [
        _pattern(
            rf"{_PAYS}\s(?:(?!paid\s|pay\s(?<!to\spay\s))\S+\s){{0,16}}?to\s(?:settle|resolve)\s(?:\S+\s){{0,6}}?(?:{_CASE}|{_SUIT}|{_WRONG}|liability)"
        ),
        _pattern(rf"{_PAYS}\s(?:(?!and\s|the\s)\S+\s){{0,8}}?(?:settlement|fines?|penalty|penalties)"),
        _pattern(
            rf"(?P<verb>agreed|reached)\s(?:\S+\s){{0,5}}?settlement\s(?:with\s{_AN_AUTHORITY}|to\s(?:resolve|settle)\s(?:\w+\s)?(?:charges|allegations))"
        ),
        _pattern(r"(?P<verb>settled)\s[^;]{0,100}?(?:without|not)\sadmit(?:ting)?"),
        _pattern(
            rf"(?P<verb>settled)\s(?:\S+\s){{0,8}}?(?:{_CASE}|{_SUIT}),?\s(?:alleging\s|claiming\s)?that\s(?:it|he|she)"
        ),
        _pattern(rf"(?P<verb>settled)\s(?:\S+\s){{0,4}}?(?:{_CASE}|{_SUIT})\s(?:brought|filed)\sby"),
    ],
    "charged": [
        _pattern(r"(?P<verb>indicted|indicts|prosecuted|arraigned|impeached)"),
        _pattern(r"(?P<verb>stood|went|put)\s(?:on\s)?trial"),
        _pattern(r"(?P<verb>pleaded|pled|pleads)\s(?:not\sguilty|no\scontest)"),
        _pattern(rf"{_AN_AUTHORITY}\s(?:\w+\s)?(?P<verb>charged)\s(?:[^\s£$€]+\s){{1,8}}?with"),
        _pattern(r"(?P<verb>charged)\s(?:\S+\s){0,8}?(?:indictment|felony|misdemeanou?r|criminal\scomplaint)"),
        _pattern(r"(?:arrested|indicted)\sand\s(?P<verb>charged)"),
        _pattern(r"charges\s(?:against\s[^,;]{1,60}?)?(?:were|been)\s(?P<verb>filed|brought|laid)"),
        _pattern(rf"(?P<verb>charged)\s(?:[^\s£$€]+\s){{0,8}}?(?:with|over)\s(?:\S+\s){{0,4}}?{_WRONG}"),
        _pattern(r"(?:police|prosecutors?)\s(?:\w+\s){0,2}?(?P<verb>charged)"),
        _pattern(
            rf"(?P<verb>faces?|facing|filed|brought|laid)\s(?:\S+\s){{0,3}}?(?:{_WRONG}\scharges?|charges?\s(?:of|against)|counts\sof)"
        ),
    ],
    "alleged": [
        _pattern(r"(?P<verb>alleged?|alleges|alleging|allegedly|accused|accuses?|accusing|sued)"),
        _pattern(r"(?P<verb>allegations?|accusations?)\s(?:of|that|against)"),
        _pattern(
            rf"(?P<verb>claim(?:s|ed)?|suspected|suspicion)\s(?:that|of|[a-z]+(?<!\sa))\s(?:\S+\s){{0,10}}?{_WRONG}"
        ),
        _pattern(
            rf"(?P<verb>filed|brought|launched|lodged)\s(?:[^\s,]+\s){{0,4}}?{_SUIT}\s(?:[^\s,]+\s){{0,6}}?against"
        ),
        _pattern(rf"{_SUIT}\s(?:\w+\s){{0,2}}?(?P<verb>filed|brought|launched|lodged)\s(?:[^\s,]+\s){{0,6}}?against"),
        _pattern(rf"(?P<verb>faces|faced|facing)\s(?:[^\s,]+\s){{0,3}}?(?:{_SUIT}|allegations|accusations)"),
        _pattern(r"(?P<verb>named)\sas\s(?:a\s|the\s)?(?:co-)?defendants?"),
        _pattern(r"(?P<verb>sues|suing)"),
    ],
    "investigated": [
        _pattern(r"(?P<verb>arrested|investigated|investigating|raided)"),
        _pattern(r"(?P<verb>under)\s(?:\w+\s){0,2}?investigation"),
        _pattern(
            rf"(?P<verb>opened|launched|began|started|announced)\s(?:[^\s,]+\s){{0,4}}?{_PROBE}\s(?:(?:in|on)\s(?:\w+\s){{1,3}}?)?(?:into|against|of)"
        ),
        _pattern(rf"(?P<verb>subject|target)\sof\s(?:[^\s,]+\s){{0,4}}?{_PROBE}"),
    ],
}
_ACCUSATION = r"(?:allegations?|accusations?|claims?|findings?|charges?)"
# In the order in which a report gives them.
RESPONSES = {
    "denial": [
        _pattern(r"(?P<verb>den(?:y|ies|ied))(?!\s(?:bail|entry|access|permission|parole))"),
        _pattern(r"(?P<verb>pleaded|pled|pleads)\snot\sguilty"),
        _pattern(rf"(?P<verb>(?:reject|dispute|refute|contest|dismiss)(?:e?s|e?d)?)\s(?:\S+\s){{0,3}}?{_ACCUSATION}"),
        _pattern(
            rf"""(?P<verb>said|says|called|described)\s(?:\S+\s){{0,6}}?{_ACCUSATION}\s(?:\S+\s){{0,4}}?
                "?(?:baseless|unfounded|untrue|false|without\smerit)"""
        ),
        _pattern(rf"not\s(?P<verb>accept)\s(?:\S+\s){{0,5}}?(?:{_ACCUSATION}|decision|ruling|verdict)"),
        _pattern(r"(?P<verb>maintain(?:s|ed))\s\w+\sinnocence"),
    ],
    "appeal": [
        _pattern(r"(?P<verb>lodged|filed|launched)\san\sappeal"),
        _pattern(r"(?P<verb>will|would|(?:plans?|intends?)\sto)\sappeal"),
        _pattern(r"(?P<verb>appealed|appealing)(?!\s(?:for|to))"),
    ],
    "no comment": [
        _pattern(r"(?P<verb>declined?|refused?|declines)\sto\scomment"),
        _pattern(r"not\s(?:immediately\s)?(?P<verb>respond|reply)\sto\s(?:\S+\s){0,3}?(?:requests?|questions)"),
        _pattern(r"not\sbe\s(?P<verb>reached)\sfor\scomment"),
    ],
}
# Earlier in its sentence, one of these makes a charge or a verdict only something that was said or supposed.
DOUBTED = _pattern(
    r"""(?:if|unless|whether)\s[^,;]*\w | (?:wrongly|wrongfully|falsely|mistakenly|incorrectly|rumou?r\w*)
      | (?:people|some|many|critics|they|i)\s(?:\w+\s)?(?:say|saying|think|believe|hear|heard)
      | (?:den(?:y|ies|ied)|claim\w*|alleg\w+|untrue|false|not\strue|no\s\w+)\s(?:reports\s)?(?:that|he|she|it|they)"""
)
# What each word for a case can be said of.
STAGES = {
    word: frozenset(statuses.split())
    for statuses, names in {
        "alleged settled": "claim claims lawsuit suit complaint",
        "alleged charged settled": "allegation allegations accusation accusations charge charges count counts",
        "alleged charged": "indictment prosecution",
        "investigated alleged charged": "investigation inquiry probe",
        "investigated alleged charged settled convicted penalised": "case proceedings",
        "convicted": "conviction convictions verdict sentence",
        "convicted penalised": "fine penalty finding findings decision ruling",
        "charged": "acquittal",
    }.items()
    for word in names.split()
}
ENDED = words("""
    dismissed dismisses dropped drops withdrawn withdrew overturned overturns quashed quashes vacated discontinued
    abandoned annulled thrown threw struck set
""")
# Verbs whose subject is the wrongdoer.
DEEDS = words("""
    defrauded swindled bribed stole stolen embezzled misappropriated laundered forged falsified altered faked doctored
    polluted dumped assaulted harassed bullied murdered evaded colluded rigged smuggled discriminated raped abused
    breached violated misled lied concealed hid cheated underpaid conspired overcharged overbilled inflated
    failed misrepresented infringed manipulated deceived falsely illegally unlawfully improperly fraudulently
""")
ADVERBS = words("also later then now since already both each subsequently yesterday today meanwhile again earlier once")
ROLES = words("""
    director executive employee manager boss chief founder chairman worker official owner leader head partner trustee
    treasurer accountant banker businessman businesswoman councillor candidate commander student teacher doctor surgeon
    nurse coach player driver lawyer husband wife son daughter brother sister company firm contractor supplier charity
    operator defendant administrator man woman youth
""")
# An inquiry into someone's conduct is into them, as one into their death is not.
CONDUCT = words("conduct practices activities dealings handling accounting accounts finances affairs")
REPRESENTATIVES = words("""
    spokesman spokeswoman spokesperson lawyer lawyers solicitor solicitors attorney attorneys counsel representative
""")
PUBLICATIONS = words("times post herald courier gazette news journal tribune guardian telegraph observer reuters")
# Before a cue, these mean that it has not happened.
UNREAL = words("""
    not never no nobody none neither nor without could may might would will should can must if unless whether be being
    risk risks risked avoid avoided escaped asked asking urged seeks seeking sought wants motion to
""")
AUTHORITIES = words("""
    court courts judge jury jurors magistrate magistrates tribunal prosecutor prosecutors prosecution police regulator
    regulators inspectors inspectorate authority agency commission office department watchdog service board panel
    ministry bureau
""")
# Words of procedure, which every case has and which therefore tell no two apart.
PROCEDURE = AUTHORITIES | words("""
    allege allegation allegedly accuse accusation claim charge count case convict conviction guilty plead acquit clear
    dismiss drop withdraw overturn quash throw fine penalty sentence jail prison trial appeal deny denial comment
    decline reject say said tell find evidence lack lawyer spokesman spokeswoman spokesperson statement company firm
    former director executive chief year month week last later wrongdoing offence criminal indict indictment lawsuit sue
    defendant respondent respond request question reach innocence maintain dispute decision
    settle settlement resolve agree pay arrest investigate
    not face file bring investigation finding accept lodge strongly all any mr ms mrs
""")
OUTCOME_WORDS = (
    "acquitted",
    "cleared",
    "dismissed",
    "dropped",
    "overturned",
    "quashed",
    "withdrawn",
    "convicted",
    "guilty",
    "sentenced",
    "denied",
    "denies",
    "appeal",
)
