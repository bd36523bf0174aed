"""Words for the parties that a sentence can be about."""

from shoeleather.text.lexicon import words

COMPANY_NOUNS = words("company firm business charity corporation operator organisation organization")
# A company is often called by its part in the matter.
COMPANY_ROLES = words("applicant bidder contractor defendant developer employer licensee respondent supplier")
# Someone's, but not the same party.
RELATIONS = words("""
    husband wife spouse son daughter father mother brother sister cousin nephew niece uncle aunt predecessor successor
    mentor opponent rival competitor parent supplier customer landlord tenant
""")
# What is done to one of these is not done to the company.
STAFF = words("""
    executive executives officer officers employee employees director directors manager managers official officials
    worker workers president chairman chairwoman founder ceo cfo
""")
# What they do is news about whoever they do it to.
PUBLIC_BODIES = words("""
    administration agency assembly attorney authority bureau commission committee congress council court department
    general government house inspector inspectorate judge jury justice ministry office parliament police prosecutor
    prosecutors regulator senate state states tribunal u.s. u.s us uk
""")
OFFICES = words("""
    director chair chairman chairwoman chairperson president secretary treasurer officer ceo cfo general_counsel
    chief_executive chief_executive_officer chief_financial_officer chief_operating_officer
""")
