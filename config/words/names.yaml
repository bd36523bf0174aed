# What tells a name from other capitalised words.

particles: van, von, der, den, de, del, della, di, da, dos, du, la, le, bin, ibn, al, el, y, ten, ter, zu

# After "and", these go on with a firm's name.
partners: son, sons, daughters, brothers, bros, partners, associates, co, company

honorifics: mr, mrs, ms, miss, dr, sir, dame

other_titles: >
  prof, professor, president, vice, prime, minister, senator, sen, rep, gov, governor, mayor, judge, chancellor,
  secretary, chairman, chairwoman, chair, chief, executive, officer, director, ceo, cfo, coo, cto, spokesman,
  spokeswoman, detective, inspector

generations:
  jr: jr, jnr, junior
  sr: sr, snr
  ii: ii
  iii: iii
  iv: iv

# Each legal form of a company, in any language, with its spellings.
legal_forms:
  limited: limited, ltd
  incorporated: incorporated, inc
  corporation: corporation, corp
  company: company, co
  plc: plc, p.l.c, public limited company
  llc: llc, l.l.c, limited liability company
  jsc: >
    jsc, ojsc, cjsc, pjsc, joint stock company, open joint stock company, closed joint stock company,
    public joint stock company
  lp: lp, l.p
  sa: sa, s.a
  spa: spa, s.p.a
  srl: srl, s.r.l
  bv: bv, b.v
  nv: nv, n.v

# Legal forms that have one spelling.
other_legal_forms: llp, ltda, gmbh, ag, kg, sas, sarl, oy, ab, a/s, pty, pte, pvt, fze, fzco, dmcc, ooo, oao, zao

# Nouns that many names share, so that they identify nobody alone.
other_institutions: >
  academy, act, administration, agency, airport, army, assembly, association, authority, award, bank, battle, board,
  bureau, cathedral, center, centre, chamber, church, city, club, college, commission, committee, commonwealth,
  congress, council, county, court, cup, department, district, duke, earl, embassy, federation, festival, foundation,
  fund, government, group, hall, holdings, hospital, house, institute, island, isle, journal, king, kingdom, league,
  library, ministry, museum, office, order, organisation, organization, parliament, party, prince, queen, republic,
  school, service, society, state, states, treaty, trust, union, university, war

# "Sudan" is not short for "South Sudan".
distinguishing: north, south, east, west, northern, southern, eastern, western, new

# Acme Holdings is not Acme.
of_a_relative: holdings, international, foundation

same_name:
  limited: ltd
  incorporated: inc
  corporation: corp
  company: co
  brothers: bros
  saint: st
  and: "&"

initialisms:
  united states: US, USA
  united kingdom: UK
  european union: EU

# Words that often open a sentence and are seldom a name. Regular plurals need no entry.
openers: >
  according, accordingly, account, action, activist, activity, addition, additional, additionally, afterward,
  afterwards, ago, aid, all, almost, altogether, always, analysis, analyst, animal, annual, anyone, anything, apart,
  applicant, approval, approximately, area, article, ask, asset, attendance, attorney, audit, auditor, author,
  authorities, average, award, based, besides, born, budget, building, business, campaign, candidate, capacity, case,
  cash, certain, change, charge, children, citizen, claim, click, client, climate, close, combined, come, comment,
  common, companies, compared, complaint, concern, condition, confirm, consequently, construction, consumer, contact,
  content, contract, copyright, cost, countries, creditor, crime, critic, current, currently, customer, damage, data,
  date, death, debt, decision, defendant, demand, design, detail, development, different, director, doctor, document,
  dozen, driver, due, earlier, early, earnings, economic, economist, editor, education, effort, election, else,
  elsewhere, emission, employee, employment, energy, engineer, enough, especially, estimate, event, eventually, every,
  everybody, everyone, everything, evidence, example, except, expense, expert, export, fact, families, fan, farmer,
  fee, few, fewer, figure, film, filming, final, finally, financial, find, finding, fine, firm, follow, following,
  food, foreign, formed, former, formerly, founded, funding, further, furthermore, future, generally, get, give,
  given, global, go, good, government, growth, half, health, help, hence, high, higher, historically, history, human,
  hundred, if, image, import, important, including, income, increase, indeed, individual, industry, inflation,
  information, initial, initially, inspection, inspector, instead, interest, investigation, investigator, investment,
  investor, issue, job, journalist, known, large, last, late, later, law, lawmaker, lawyer, leader, learn, least, let,
  level, like, likewise, loan, local, located, look, loss, losses, low, lower, made, major, make, management, manager,
  many, market, maybe, meanwhile, measure, media, member, membership, men, million, modern, money, month, moreover,
  most, mostly, much, multiple, music, named, nearly, neither, net, never, nevertheless, news, next, no, nobody, none,
  nonetheless, nor, not, notably, note, nothing, now, number, numerous, obtain, official, often, once, only,
  operating, operation, opponent, order, originally, otherwise, output, overall, owner, ownership, parent, part,
  participant, passenger, patient, pay, payment, people, perhaps, person, photo, plaintiff, plan, player, please,
  plus, police, policy, political, population, pressure, previous, previously, prices, prior, private, problem,
  proceeds, product, production, profit, project, property, prosecutor, protester, public, put, question, rate,
  rather, read, recent, recently, record, regardless, regulator, related, release, released, report, reporter,
  request, research, researcher, resident, result, revenue, review, risk, roughly, rule, safety, sale, scientist,
  security, see, seek, separately, set, several, share, shareholder, shortly, sign, similar, similarly, site, small,
  soldier, someone, something, sometimes, soon, source, specifically, spending, staff, starting, statement, stock,
  student, studies, study, subsequent, subsequently, supplier, supporter, survey, take, tax, taxes, teacher, team,
  temperature, term, test, thank, thanks, thereafter, therefore, things, thousand, thus, time, today, together,
  tomorrow, total, trade, trading, traffic, troops, try, turnover, typically, ultimately, unemployment, unfortunately,
  unless, unlike, use, user, using, usually, value, various, verify, victim, video, visit, visitor, voter, wage, want,
  watch, water, week, whatever, whenever, without, witness, witnesses, women, work, worker, written, year, yes,
  yesterday
