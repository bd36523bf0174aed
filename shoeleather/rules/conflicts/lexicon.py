"""English words that say what a figure measures and what a date dates."""

from shoeleather.text.lexicon import labelled, words
from shoeleather.text.lexicon.capitals import LEGAL_FORMS

# Quantities that hold at a moment, and change.
LEVELS = {
    "staff": "employ employee employees worker staff workforce headcount personnel payroll",
    "population": "population inhabitant resident",
    "debt": "debt borrowings owe indebtedness",
    "stake": "stake shareholding",
    "customer": "customer client subscriber",
    "member": "member membership",
    "shop": "shop outlet branch stores",
    "student": "student pupil enrolment enrollment",
    "valuation": "valuation capitalisation capitalization",
    "capacity": "capacity",
    "cash": "cash",
    "asset": "assets",
    "user": "user",
    "fleet": "fleet",
    "unemployment": "unemployment jobless",
    "inflation": "inflation",
}
# Quantities that add up over a period.
FLOWS = {
    "revenue": "revenue turnover sales takings",
    "profit": "profit earnings",
    "loss": "loss losses deficit",
    "salary": "salary remuneration wage",
    "dividend": "dividend",
    "output": "output production produce",
    "emission": "emission emit",
    "budget": "budget",
    "visitor": "visitor",
    "passenger": "passenger",
}
# Happenings that have one size.
SIZED_EVENTS = {
    "fine": "fine penalty penalise penalize",
    "die": "die dead death kill fatality toll perish",
    "injure": "injure injury hurt wound",
    "evacuate": "evacuate evacuation",
    "arrest": "arrest detain",
    "buy": "buy acquire acquisition purchase takeover",
    "settle": "settle settlement",
    "contract": "contract",
    "loan": "loan lend",
    "grant": "grant subsidy",
    "donate": "donate donation",
    "invest": "invest investment",
    "damages": "damages compensation",
    "jail": "jail prison imprison imprisonment sentenced",
    "layoff": "redundancy redundant layoff",
    "leak": "leak spill spilt discharge",
    "steal": "steal theft embezzle",
    "recall": "recall",
    "attend": "attend attendance turnout crowd",
    "cost": "cost",
}
# What happens once to a person or a thing, so that two dates cannot both be right.
ONCE = {
    "found": "founded founding establish",
    "incorporate": "incorporate incorporation",
    "born": "born birth",
    "die": "",
    "buy": "",
    "resign": "resign resignation quit",
    "appoint": "appoint appointment",
    "join": "join",
    "open": "opened opening inaugurate",
    "close": "closed closure shut",
    "dissolve": "dissolve dissolution",
    "merge": "merge merger",
    "build": "build construct",
    "complete": "complete finish",
    "launch": "launch",
    "sign": "signed",
    "collapse": "collapse",
    "demolish": "demolish demolition",
    "sink": "sink",
    "rename": "rename",
    "marry": "marry wedding",
    "float": "flotation floated ipo",
    "insolvency": "administration liquidation bankruptcy insolvency receivership",
}
_OTHER_SYNONYMS = {
    "rise": "rise increase grow growth climb jump soar surge",
    "fall": "fall decrease drop decline shrink slump plunge",
    "begin": "begin start commence",
    "fire": "fire blaze",
    "explosion": "explosion blast explode",
    "crash": "crash collision",
    "site": "site plant factory facility premises works",
    "keep": "keep stored storing stockpile hold",
    "approve": "approve approval authorise authorize",
    "reject": "reject refuse refusal",
    "licence": "licence license permit",
    "lorry": "lorry truck",
    "home": "home house dwelling",
    "job": "job role",
    "breach": "breach violation violate infringement",
    "hack": "hack cyberattack",
    "affect": "affect expose compromise",
    "warn": "warn alert",
    "inform": "inform notify",
    "protest": "protest demonstration rally march protester demonstrator",
    "regulator": "regulator watchdog",
    "chief": "chief ceo",
    "pretax": "pretax",
    "own": "owns owned owner ownership",
    "run": "operates runs",
}
CONCEPTS = labelled(LEVELS | FLOWS | ONCE | SIZED_EVENTS | _OTHER_SYNONYMS)
# A stem would join these to another word: "sales" to "sale", "stores" to "stored", "founded" to "found".
ONLY_AS_SPELLED = words("""
    sales stores stored storing founded founding damages sentenced works opened opening closed signed floated assets
    operates runs owns owned earnings borrowings takings production produce administration losses march
""")
PHRASES = {
    tuple(phrase.split()): concept
    for phrase, concept in labelled(
        {
            "found": "set_up",
            "resign": "stepped_down stood_down step_down",
            "begin": "broke_out",
            "buy": "took_over taken_over",
            "die": "lost_their_lives passed_away",
            "layoff": "laid_off lay_off job_cuts job_losses",
            "pretax": "pre_-_tax before_tax",
            "net": "after_tax",
            "profit": "net_income",
            "chief": "chief_executive_officer chief_executive",
            "dissolve": "struck_off",
            "launch": "came_into_force took_effect came_into_effect",
            "insolvency": "went_into_administration entered_administration went_into_liquidation went_bankrupt",
            "close": "shut_down closed_down",
            "": "took_place carried_out a_total_of in_total per_cent year_ended year_ending year_to financial_year "
            "fiscal_year full_year at_the_end at_the_time so_far",
        }
    ).items()
}

# Words that add nothing to what is measured.
LIGHT = frozenset(LEGAL_FORMS) - {"company", "corporation", "incorporated"} | words("""
    people person persons total totalled totaled totalling totaling amount amounted number figure figures worth value
    valued reach reached reaching stood stand stands came come report reported reports post posted record recorded
    generate generated make made makes impose imposed issue issued hand handed receive received order ordered pay paid
    announce announced confirm confirmed currently now today presently officially formally finally eventually actually
    overall altogether worldwide globally year years annual fiscal fy mr mrs ms dr left
    leaving took take occur occurred happen happened following yesterday last sum price deal approximately only
    revise revised restate restated correct corrected updated longer yet least strong
""")
STAND_INS = words("company firm business group organisation organization charity corporation defendant operator")
SELF = words("it its we our they their he she his her")

# On one side only, each of these makes a figure or a date that of something else.
QUALIFIERS = words("""
    net gross operating pretax adjusted underlying organic average median mean per each every daily weekly monthly
    hourly quarter quarterly half month week day additional extra further another other new remaining rest former
    previous previously initial initially original originally earlier later again first second final peak maximum
    minimum limit allow cap target threshold require combined cumulative alone part temporary permanent seasonal
    contractor casual female male women men child children adult civilian overseas domestic foreign international
    online digital retail export division unit segment subsidiary parent arm department rival competitor supplier
    director manager chairman founder chief wife husband son daughter brother sister father mother seriously serious
    critically minor rise fall cut add hire lose layoff reduce save interest legal fee urban metropolitan metro rural
    phase stage sequel remake reopen rebuild relaunch among include against
""")
# An amount before one of these is a rate: "9,000 tonnes a day".
RATES = words("hour day week month night head share")

REPORTING = words("""
    said says say saying told stated states insisted insists maintains maintained added wrote testified claims claimed
    claim alleged alleges allege argued argues estimates estimated believes believe
""")
REPORTING_WITH_THAT = words("""
    found finds show shows showed shown report reports reported confirm confirms confirmed announced announces revealed
    reveals concluded concludes noted notes indicate indicates heard ruled state disclosed admitted estimate determined
""")
# What follows these in a clause is a comparison or an aside.
COMPARING = words("compared versus vs than unlike despite including excluding")
REVISING = words("revised revises restated restates corrected correction updated recalculated amended")
PRESENT = words("is are has have employs employ owns holds operates serves runs owes stands currently now today")
PLAIN_NEGATORS = words("not never no none nobody nothing neither nor cannot")

# Pairs of which only one can be true of one thing at one time.
OPPOSED = tuple(
    tuple(pair.split(":"))
    for pair in sorted(
        words("""
            rise:fall profit:loss surplus:loss approve:reject accept:reject grant:reject win:lose pass:fail
            succeed:fail uphold:overturn upheld:overturn legal:illegal lawful:unlawful safe:unsafe solvent:insolvent
            valid:invalid profitable:unprofitable compliant:noncompliant active:dissolve alive:die support:oppose
            insured:uninsured licence:unlicensed qualified:unqualified secured:unsecured accidental:deliberate
            improve:worsen positive:negative
        """)
    )
)
# A number after one of these names a thing and counts nothing.
NUMBERED = words("""
    season series episode part chapter volume book section article clause rule page note phase stage unit line route
    number no version level grade round game week day size type class model plot block platform age aged
""")
