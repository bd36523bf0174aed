# English words that say what a figure measures and what a date dates, for finding quotes that conflict.

# Quantities that hold at a moment, and change.
levels:
  staff: employ, employee, employees, worker, staff, workforce, headcount, personnel, payroll
  population: population, inhabitant, resident
  debt: debt, borrowings, owe, indebtedness
  stake: stake, shareholding
  customer: customer, client, subscriber
  member: member, membership
  shop: shop, outlet, branch, stores
  student: student, pupil, enrolment, enrollment
  valuation: valuation, capitalisation, capitalization
  capacity: capacity
  cash: cash
  asset: assets
  user: user
  fleet: fleet
  unemployment: unemployment, jobless
  inflation: inflation

# Quantities that add up over a period.
flows:
  revenue: revenue, turnover, sales, takings
  profit: profit, earnings
  loss: loss, losses, deficit
  salary: salary, remuneration, wage
  dividend: dividend
  output: output, production, produce
  emission: emission, emit
  budget: budget
  visitor: visitor
  passenger: passenger

# Happenings that have one size.
sized_events:
  fine: fine, penalty, penalise, penalize
  die: die, dead, death, kill, fatality, toll, perish
  injure: injure, injury, hurt, wound
  evacuate: evacuate, evacuation
  arrest: arrest, detain
  buy: buy, acquire, acquisition, purchase, takeover
  settle: settle, settlement
  contract: contract
  loan: loan, lend
  grant: grant, subsidy
  donate: donate, donation
  invest: invest, investment
  damages: damages, compensation
  jail: jail, prison, imprison, imprisonment, sentenced
  layoff: redundancy, redundant, layoff
  leak: leak, spill, spilt, discharge
  steal: steal, theft, embezzle
  recall: recall
  attend: attend, attendance, turnout, crowd
  cost: cost

# What happens once to a person or a thing, so that two dates cannot both be right.
once:
  found: founded, founding, establish
  incorporate: incorporate, incorporation
  born: born, birth
  die: ""
  buy: ""
  resign: resign, resignation, quit
  appoint: appoint, appointment
  join: join
  open: opened, opening, inaugurate
  close: closed, closure, shut
  dissolve: dissolve, dissolution
  merge: merge, merger
  build: build, construct
  complete: complete, finish
  launch: launch
  sign: signed
  collapse: collapse
  demolish: demolish, demolition
  sink: sink
  rename: rename
  marry: marry, wedding
  float: flotation, floated, ipo
  insolvency: administration, liquidation, bankruptcy, insolvency, receivership

other_synonyms:
  rise: rise, increase, grow, growth, climb, jump, soar, surge
  fall: fall, decrease, drop, decline, shrink, slump, plunge
  begin: begin, start, commence
  fire: fire, blaze
  explosion: explosion, blast, explode
  crash: crash, collision
  site: site, plant, factory, facility, premises, works
  keep: keep, stored, storing, stockpile, hold
  approve: approve, approval, authorise, authorize
  reject: reject, refuse, refusal
  licence: licence, license, permit
  lorry: lorry, truck
  home: home, house, dwelling
  job: job, role
  breach: breach, violation, violate, infringement
  hack: hack, cyberattack
  affect: affect, expose, compromise
  warn: warn, alert
  inform: inform, notify
  protest: protest, demonstration, rally, march, protester, demonstrator
  regulator: regulator, watchdog
  chief: chief, ceo
  pretax: pretax
  own: owns, owned, owner, ownership
  run: operates, runs

# A stem would join these to another word: "sales" to "sale", "stores" to "stored", "founded" to "found".
only_as_spelled: >
  sales, stores, stored, storing, founded, founding, damages, sentenced, works, opened, opening, closed, signed,
  floated, assets, operates, runs, owns, owned, earnings, borrowings, takings, production, produce, administration,
  losses, march

# Each concept with its phrases. Those under "" mean nothing, and a hyphen is a word of its own.
phrases:
  found: set up
  resign: stepped down, stood down, step down
  begin: broke out
  buy: took over, taken over
  die: lost their lives, passed away
  layoff: laid off, lay off, job cuts, job losses
  pretax: pre - tax, before tax
  net: after tax
  profit: net income
  chief: chief executive officer, chief executive
  dissolve: struck off
  launch: came into force, took effect, came into effect
  insolvency: went into administration, entered administration, went into liquidation, went bankrupt
  close: shut down, closed down
  "": >
    took place, carried out, a total of, in total, per cent, year ended, year ending, year to, financial year,
    fiscal year, full year, at the end, at the time, so far

# Words that add nothing to what is measured.
other_light: >
  people, person, persons, total, totalled, totaled, totalling, totaling, amount, amounted, number, figure, figures,
  worth, value, valued, reach, reached, reaching, stood, stand, stands, came, come, report, reported, reports, post,
  posted, record, recorded, generate, generated, make, made, makes, impose, imposed, issue, issued, hand, handed,
  receive, received, order, ordered, pay, paid, announce, announced, confirm, confirmed, currently, now, today,
  presently, officially, formally, finally, eventually, actually, overall, altogether, worldwide, globally, year,
  years, annual, fiscal, fy, mr, mrs, ms, dr, left, leaving, took, take, occur, occurred, happen, happened, following,
  yesterday, last, sum, price, deal, approximately, only, revise, revised, restate, restated, correct, corrected,
  updated, longer, yet, least, strong

# Besides the nouns for a company in parties.yaml, they stand for a party that was named before.
other_stand_ins: group, defendant

self: it, its, we, our, they, their, he, she, his, her

# On one side only, each of these makes a figure or a date that of something else.
narrowing: >
  net, gross, operating, pretax, adjusted, underlying, organic, average, median, mean, per, each, every, daily,
  weekly, monthly, hourly, quarter, quarterly, half, month, week, day, additional, extra, further, another, other,
  new, remaining, rest, former, previous, previously, initial, initially, original, originally, earlier, later, again,
  first, second, final, peak, maximum, minimum, limit, allow, cap, target, threshold, require, combined, cumulative,
  alone, part, temporary, permanent, seasonal, contractor, casual, female, male, women, men, child, children, adult,
  civilian, overseas, domestic, foreign, international, online, digital, retail, export, division, unit, segment,
  subsidiary, parent, arm, department, rival, competitor, supplier, director, manager, chairman, founder, chief, wife,
  husband, son, daughter, brother, sister, father, mother, seriously, serious, critically, minor, rise, fall, cut,
  add, hire, lose, layoff, reduce, save, interest, legal, fee, urban, metropolitan, metro, rural, phase, stage,
  sequel, remake, reopen, rebuild, relaunch, among, include, against

reporting: >
  said, says, say, saying, told, stated, states, insisted, insists, maintains, maintained, added, wrote, testified,
  claims, claimed, claim, alleged, alleges, allege, argued, argues, estimates, estimated, believes, believe

reporting_with_that: >
  found, finds, show, shows, showed, shown, report, reports, reported, confirm, confirms, confirmed, announced,
  announces, revealed, reveals, concluded, concludes, noted, notes, indicate, indicates, heard, ruled, state,
  disclosed, admitted, estimate, determined

# What follows these in a clause is a comparison or an aside.
comparing: compared, versus, vs, than, unlike, despite, including, excluding

revising: revised, revises, restated, restates, corrected, correction, updated, recalculated, amended

present: is, are, has, have, employs, employ, owns, holds, operates, serves, runs, owes, stands, currently, now, today

# Pairs of which only one can be true of one thing at one time.
opposed:
  accept: reject
  accidental: deliberate
  active: dissolve
  alive: die
  approve: reject
  compliant: noncompliant
  grant: reject
  improve: worsen
  insured: uninsured
  lawful: unlawful
  legal: illegal
  licence: unlicensed
  pass: fail
  positive: negative
  profit: loss
  profitable: unprofitable
  qualified: unqualified
  rise: fall
  safe: unsafe
  secured: unsecured
  solvent: insolvent
  succeed: fail
  support: oppose
  surplus: loss
  upheld: overturn
  uphold: overturn
  valid: invalid
  win: lose

# A number after one of these names a thing and counts nothing.
numbered: >
  season, series, episode, part, chapter, volume, book, section, article, clause, rule, page, note, phase, stage,
  unit, line, route, number, no, version, level, grade, round, game, week, day, size, type, class, model, plot, block,
  platform, age, aged
