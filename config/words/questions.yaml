# Words that show what a question wants.

# They frame a question, and its answer need not hold them.
fillers: >
  many, much, company, firm, name, list, anyone, anything, ever, currently, now, still, today, latest, know, tell,
  there, get, according, document, fiscal, must, needed

# Lines of the accounts. A sum that is not called by one of these names is some other sum.
money_nouns: debt, earnings, income, loss, profit, revenue, sales, turnover

other_amount_nouns: >
  amount, balance, cost, expense, fee, margin, number, percentage, price, rate, ratio, salary, total, value

# Posts that one person holds at a time, each with its other names.
posts:
  chief executive: chief executive, ceo, managing director
  chief financial: chief financial, cfo, finance director
  chief operating: chief operating, coo
  chairman: chair, chairman, chairwoman, chairperson
  general counsel: general counsel
  treasurer: treasurer
  president: president

speech_verbs: said, says, wrote, writes, told, sent, warned, asked, emailed, e-mailed, mentioned, reported, suggested

# Before a post, they say that it is no longer held.
past_holders: former, ex, then, previous, outgoing, retired, late, erstwhile, onetime, one-time

first_persons: i, me, my, we, us, our

reversals: overturned, quashed, withdrawn, retracted, acquitted, untrue

# Verbs that say little by themselves, so that an answer need not repeat them.
light_verbs: >
  have, has, had, get, got, make, made, take, took, give, gave, receive, received, become, became, happen, happened

change_words: >
  increase, decrease, change, rise, rose, fall, fell, drop, decline, grow, growth, up, down, higher, lower, reduce,
  reduction, improve

# Accounts seldom print these measures. Each maps to the words of the statement from which it is worked out.
measures:
  consolidated balance sheets cash receivable inventories total current assets liabilities equity: >
    balance sheet, financial position, quick ratio, current ratio, working capital, debt to equity, asset turnover,
    inventory turnover, return on assets, return on equity, days payable, days sales
  consolidated statements income operations earnings revenues sales cost gross operating net: >
    income statement, statement of income, statement of operations, p&l, gross margin, operating margin,
    profit margin, net margin, ebitda margin, interest coverage, effective tax rate, revenue growth, cogs
  statements cash flows operating investing financing activities depreciation purchases property: >
    cash flow, statement of cash flows, capex, capital expenditure, payout ratio
