"""Words in the labels of accounts and other tables of figures."""

from shoeleather.text.lexicon import words

# Each names one line of the accounts. Near relations, such as debt and loans, are different lines.
SAME_LINE = [
    words("revenue sales turnover"),
    words("profit income earnings loss"),
    words("debt borrowings"),
    words("cost expense expenditure spend"),
    words("employees staff headcount employ workforce people"),
    words("shareholders stockholders shareowners"),
    words("opening beginning start"),
    words("closing ending"),
    words("pay payment"),
    words("repay repaid repayment"),
]
# A label or a question means much the same without them.
LIGHT_WORDS = words("""
    amount value balance number figure sum consolidated group year period end ended report record recognised
    recognized carrying made make used provided respective respectively related within usd dollars thousand million
    billion
""")
# "Net sales" are the sales, and "net profit" is the profit, but net debt is not the debt.
NET_BY_DEFAULT = words("revenue sales turnover profit income earnings loss")
# Keyword search passes over these, yet "Other revenue" is not the revenue.
LABEL_STOP_WORDS = words("other before after")
# A question may use these, and a label need not.
FRAMING_WORDS = words("fy compared come came constitute represent segment division category table overall")

PART_OF_A_YEAR = (
    r"\b(?:(?:three|six|nine|[369])[ -]months|(?:1[34]|2[67]|39|thirteen|twenty-six|thirty-nine)[ -]weeks"
    r"|(?:(?:first|second|third|fourth) )?quarter|half[ -]year|Q[1-4]|H[12])\b"
)
# All that the heading of a whole year's column may say, besides its date and currency.
PERIOD_WORDS = words("""
    for the fiscal financial fy year years weeks ended ending end to as at of in restated audited group consolidated
    us m k s bn thousands millions billions dollars
""")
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
