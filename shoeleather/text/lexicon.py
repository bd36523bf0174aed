"""The word lists of `config/words/` as constants, and the few patterns that several modules share.

The YAML files say what each list is for.
"""

import re
from collections.abc import Iterable

from shoeleather.text.word_lists import labelled_words, numbered_words, word_groups, word_list, word_set, word_sides


def any_of(entries: Iterable[str]) -> str:
    """Returns a pattern that matches the longest of the entries. A hyphen may stand for a space."""
    longest_first = sorted(entries, key=lambda entry: (-len(entry), entry))
    return "(?:" + "|".join(re.escape(entry).replace(r"\ ", r"[\s-]") for entry in longest_first) + ")"


def starts_of(entries: Iterable[str]) -> str:
    """Returns a pattern for the entries' first three letters. As a lookahead, it fails far sooner than `any_of`."""
    rests: dict[str, set[str]] = {}
    for entry in sorted(entries):
        rests.setdefault(entry[0], set()).add(entry[1:3])
    return "(?:" + "|".join(re.escape(first) + any_of(rest) for first, rest in rests.items()) + ")"


def phrase(spelling: str) -> str:
    """Spells a match of `any_of` as the lists do."""
    return re.sub(r"[\s-]", " ", spelling.lower()).strip()


def words(listing: str) -> frozenset[str]:
    """Reads a short list that is written in code. An underscore joins the words of a phrase."""
    return frozenset(entry.replace("_", " ") for entry in listing.split())


# Dates

MONTHS = numbered_words("dates.months")
ENGLISH_MONTHS = word_set("dates.english_months")
SHORT_MONTHS = word_set("dates.short_months")
WEEKDAYS = word_set("dates.weekdays")
DATE_RELATIONS = labelled_words("dates.relations")
MONTH_START = any_of(month[:3] for month in ENGLISH_MONTHS)

# Grammar

BE = word_set("grammar.be")
AUXILIARIES = BE | word_set("grammar.other_auxiliaries")
PREPOSITIONS = word_set("grammar.prepositions")
PRONOUNS = word_set("grammar.pronouns")
DETERMINERS = word_set("grammar.determiners")
CONTRASTS = word_set("grammar.contrasts")
RELATIVES = word_set("grammar.relatives")
FUNCTION_WORDS = (
    AUXILIARIES
    | PREPOSITIONS
    | PRONOUNS
    | DETERMINERS
    | CONTRASTS
    | RELATIVES
    | word_set("grammar.other_function_words")
)
PLAINLY_ENGLISH = word_set("grammar.plainly_english")
ABBREVIATIONS = SHORT_MONTHS | word_set("grammar.other_abbreviations")
IRREGULAR_VERBS = labelled_words("grammar.irregular_verbs")
IRREGULAR_PLURALS = word_set("grammar.irregular_plurals")
ADVERBIAL_OPENERS = word_set("grammar.adverbial_openers")
MUTUAL_VERBS = word_set("grammar.mutual_verbs")

# Names

PARTICLES = word_set("names.particles")
PARTNERS = word_set("names.partners")
HONORIFICS = word_set("names.honorifics")
TITLES = HONORIFICS | word_set("names.other_titles")
GENERATIONS = labelled_words("names.generations")
LEGAL_FORMS = labelled_words("names.legal_forms") | {form: form for form in word_list("names.other_legal_forms")}
# In lower case, some forms are ordinary words or names.
LEGAL_FORM = rf"(?:{any_of(LEGAL_FORMS)}|(?-i:ASA?|P?AO))"
LEADING_FORM = any_of(form for form, kind in LEGAL_FORMS.items() if kind in ("llc", "jsc", "ooo", "oao", "zao"))
INSTITUTIONS = frozenset(LEGAL_FORMS) | word_set("names.other_institutions")
DISTINGUISHING = word_set("names.distinguishing")
OF_A_RELATIVE = word_set("names.of_a_relative")
SAME_NAME = labelled_words("names.same_name")
INITIALISMS = labelled_words("names.initialisms")
OPENERS = word_set("names.openers")
STATE_CODES = labelled_words("places.us_states")

# Quantities

ONES = {word: at for at, word in enumerate(word_list("quantities.ones"))}
TEENS = {word: 10 + at for at, word in enumerate(word_list("quantities.teens"))}
TENS = {word: 20 + 10 * at for at, word in enumerate(word_list("quantities.tens"))}
ORDINALS = numbered_words("quantities.ordinals")
DENOMINATORS = {word: value for word, value in ORDINALS.items() if value > 2} | {"half": 2, "quarter": 4}
SCALES = numbered_words("quantities.scales")
SCALE_LETTERS = numbered_words("quantities.scale_letters")
MULTIPLES = labelled_words("quantities.multiples")
VAGUE_AMOUNTS = word_set("quantities.vague_amounts")
CURRENCIES_BEFORE = labelled_words("quantities.currency_signs")
CURRENCIES_BEFORE |= {name: name for name in word_list("quantities.currencies")}
UNITS_AFTER = {sign: unit for sign, unit in CURRENCIES_BEFORE.items() if sign != "rub"}
UNITS_AFTER |= labelled_words("quantities.units")
BOUNDS_BEFORE = labelled_words("quantities.bounds_before")
BOUNDS_AFTER = labelled_words("quantities.bounds_after")
CHANGES = word_set("quantities.changes")
HEAD_COUNTS = word_set("quantities.head_counts")
RISING = word_set("quantities.rising")
FALLING = word_set("quantities.falling")
PAYMENTS = word_set("quantities.payments")

# Negation, hedges and wording

DENIALS = word_set("stances.denials")
IMPLIED_NEGATORS = word_set("stances.implied_negators")
PLAIN_NEGATORS = word_set("stances.plain_negators")
NEGATORS = DENIALS | PLAIN_NEGATORS | IMPLIED_NEGATORS | word_set("stances.other_negators")
LIMITING = DENIALS | word_set("stances.other_limiting")
NOUN_NEGATORS = word_set("stances.noun_negators")
NOT_NEGATIONS = word_set("stances.not_negations")
ATTRIBUTION = "attribution"
ALLEGATION = "allegation"
POSSIBILITY = "possibility"
FUTURE = "future"
PROSPECT = "prospect"
CONDITION = "condition"
HEDGES = labelled_words("stances.hedges")
ACCUSATIONS = word_sides("stances.accusations")
PROCEEDINGS = word_set("stances.proceedings")
JUDGEMENTS = word_set("stances.judgements")
LOADED = word_set("stances.loaded")
SWEEPING = word_set("stances.sweeping")
QUALIFIERS = word_set("stances.qualifiers")
OPPOSITES = word_sides("stances.opposites")
OPPOSITE_LINKS = word_groups("stances.opposite_links")
NEGATING_PREFIXES = word_list("stances.negating_prefixes")
SYNONYMS = word_groups("stances.synonyms")
NEUTRAL = word_set("stances.neutral")
OUTCOMES = word_set("stances.outcomes")

# Parties

COMPANY_NOUNS = word_set("parties.company_nouns")
COMPANY_ROLES = word_set("parties.company_roles")
RELATIONS = word_set("parties.relations")
STAFF = word_set("parties.staff")
PUBLIC_BODIES = word_set("parties.public_bodies")
OFFICES = word_set("parties.offices")
ROLES = word_set("parties.roles")
PUBLICATIONS = word_set("parties.publications")
AUTHORITIES = word_set("parties.authorities")

# Documents

KINDS_BY_EXTENSION = labelled_words("documents.kinds_by_extension")
LABELS = word_set("documents.labels")
BODIES = word_set("documents.bodies")
DATING = word_set("documents.dating")
LITIGANTS = word_set("documents.litigants")
COURT_PAPERS = word_set("documents.court_papers")
PARTY_PAPERS = word_set("documents.party_papers")
NO_AUTHOR = word_set("documents.no_author")

# Messages

HEADER_FIELDS = labelled_words("messages.header_fields")
FORWARD_MARKS = word_set("messages.forward_marks")
WROTE = word_set("messages.wrote")
BEFORE_A_DATE = word_set("messages.before_a_date")
SIGN_OFFS = word_set("messages.sign_offs")
PRESS_JOBS = word_set("messages.press_jobs")
FORM_LABELS = frozenset(HEADER_FIELDS) | word_set("messages.other_form_labels")

# Questions

FILLERS = word_set("questions.fillers")
MONEY_NOUNS = word_set("questions.money_nouns")
AMOUNT_NOUNS = MONEY_NOUNS | word_set("questions.other_amount_nouns")
POSTS = labelled_words("questions.posts")
SPEECH_VERBS = word_set("questions.speech_verbs")
PAST_HOLDERS = word_set("questions.past_holders")
FIRST_PERSONS = word_set("questions.first_persons")
REVERSALS = word_set("questions.reversals")
LIGHT_VERBS = word_set("questions.light_verbs")
CHANGE_WORDS = word_set("questions.change_words")
MEASURES = labelled_words("questions.measures")

# Accounts

SAME_LINE = word_groups("accounts.same_line")
LIGHT_WORDS = word_set("accounts.light_words")
NET_BY_DEFAULT = word_set("accounts.net_by_default")
LABEL_STOP_WORDS = word_set("accounts.label_stop_words")
FRAMING_WORDS = word_set("accounts.framing_words")
PART_OF_A_YEAR = (
    r"\b(?:(?:three|six|nine|[369])[ -]months|(?:1[34]|2[67]|39|thirteen|twenty-six|thirty-nine)[ -]weeks"
    r"|(?:(?:first|second|third|fourth) )?quarter|half[ -]year|Q[1-4]|H[12])\b"
)
PERIOD_WORDS = word_set("accounts.period_words")
# The patterns below are for labels in lower case and without punctuation.
_RESULT = "(?:profit|income|earnings|loss)(?: (?:or )?(?:profit|income|earnings|loss))?"
# The lines that are charted, in their order.
KEY_LINES = {
    "revenue": "(?:total )?(?:net |operating )?(?:revenues?|sales|turnover)",
    "operating result": f"operating {_RESULT}|{_RESULT} from operations",
    "result before tax": f"{_RESULT}(?: on ordinary activities)? before (?:income )?tax(?:es|ation)?",
    "net result": f"net {_RESULT}|{_RESULT} (?:for the (?:financial )?year|after tax(?:ation)?)",
    "cash": "cash(?: and cash equivalents| at bank(?: and in hand)?)?",
    "debt": "total (?:debt|borrowings)",
    "long-term debt": "long term debt",
    "assets": "total assets",
    "liabilities": "total liabilities",
    "shareholders' equity": "(?:total )?(?:share|stock)holders (?:equity|deficit|funds)(?: deficit| equity)?",
    "equity": "total equity|net assets",
}
SIGNED_LINES = {"operating result", "result before tax", "net result", "shareholders' equity", "equity"}
MAIN_STATEMENT = (
    "(?:consolidated |group )?(?:balance sheets?|income statements?|profit and loss account"
    "|statements? of (?:consolidated )?(?:operations|income|earnings|financial position|profit or loss))"
    "(?: (?:for the|as at|as of|at) .*)?"
)
