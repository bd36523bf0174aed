# Words in the labels of accounts and other tables of figures.

# Each names one line of the accounts. Near relations, such as debt and loans, are different lines.
same_line:
  - revenue, sales, turnover
  - profit, income, earnings, loss
  - debt, borrowings
  - cost, expense, expenditure, spend
  - employees, staff, headcount, employ, workforce, people
  - shareholders, stockholders, shareowners
  - opening, beginning, start
  - closing, ending
  - pay, payment
  - repay, repaid, repayment

# A label or a question means much the same without them.
light_words: >
  amount, value, balance, number, figure, sum, consolidated, group, year, period, end, ended, report, record,
  recognised, recognized, carrying, made, make, used, provided, respective, respectively, related, within, usd,
  dollars, thousand, million, billion

# "Net sales" are the sales, and "net profit" is the profit, but net debt is not the debt.
net_by_default: revenue, sales, turnover, profit, income, earnings, loss

# Keyword search passes over these, yet "Other revenue" is not the revenue.
label_stop_words: other, before, after

# A question may use these, and a label need not.
framing_words: fy, compared, come, came, constitute, represent, segment, division, category, table, overall

# All that the heading of a whole year's column may say, besides its date and currency.
period_words: >
  for, the, fiscal, financial, fy, year, years, weeks, ended, ending, end, to, as, at, of, in, restated, audited,
  group, consolidated, us, m, k, s, bn, thousands, millions, billions, dollars
