"""Words that show what a question wants."""

from shoeleather.text.lexicon import words

# They frame a question, and its answer need not hold them.
FILLERS = words("""
    many much company firm name list anyone anything ever currently now still today latest know tell there get
    according document fiscal must needed
""")
AMOUNT_NOUNS = words("""
    amount balance cost debt earnings expense fee income loss margin number percentage price profit rate ratio revenue
    salary sales total turnover value
""")
SPEECH_VERBS = words("said says wrote writes told sent warned asked emailed e-mailed mentioned reported suggested")
# Before a post, they say that it is no longer held.
PAST_HOLDERS = words("former ex then previous outgoing retired late erstwhile onetime one-time")
FIRST_PERSONS = words("i me my we us our")
REVERSALS = words("overturned quashed withdrawn retracted acquitted untrue")
# Verbs that say little by themselves, so that an answer need not repeat them.
LIGHT_VERBS = words("have has had get got make made take took give gave receive received become became happen happened")
CHANGE_WORDS = words("""
    increase decrease change rise rose fall fell drop decline grow growth up down higher lower reduce reduction improve
""")
