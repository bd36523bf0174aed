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
