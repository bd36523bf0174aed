# Words for the parties that a sentence can be about.

company_nouns: company, firm, business, charity, corporation, operator, organisation, organization

# A company is often called by its part in the matter.
company_roles: applicant, bidder, contractor, defendant, developer, employer, licensee, respondent, supplier

# Someone's, but not the same party.
relations: >
  husband, wife, spouse, son, daughter, father, mother, brother, sister, cousin, nephew, niece, uncle, aunt,
  predecessor, successor, mentor, opponent, rival, competitor, parent, supplier, customer, landlord, tenant

# What is done to one of these is not done to the company.
staff: >
  executive, executives, officer, officers, employee, employees, director, directors, manager, managers, official,
  officials, worker, workers, president, chairman, chairwoman, founder, ceo, cfo

# What they do is news about whoever they do it to.
public_bodies: >
  administration, agency, assembly, attorney, authority, bureau, commission, committee, congress, council, court,
  department, general, government, house, inspector, inspectorate, judge, jury, justice, ministry, office, parliament,
  police, prosecutor, prosecutors, regulator, senate, state, states, tribunal, u.s., u.s, us, uk

offices: >
  director, chair, chairman, chairwoman, chairperson, president, secretary, treasurer, officer, ceo, cfo,
  general counsel, chief executive, chief executive officer, chief financial officer, chief operating officer

roles: >
  director, executive, employee, manager, boss, chief, founder, chairman, worker, official, owner, leader, head,
  partner, trustee, treasurer, accountant, banker, businessman, businesswoman, councillor, candidate, commander,
  student, teacher, doctor, surgeon, nurse, coach, player, driver, lawyer, husband, wife, son, daughter, brother,
  sister, company, firm, contractor, supplier, charity, operator, defendant, administrator, man, woman, youth

publications: times, post, herald, courier, gazette, news, journal, tribune, guardian, telegraph, observer, reuters

authorities: >
  court, courts, judge, jury, jurors, magistrate, magistrates, tribunal, prosecutor, prosecutors, prosecution, police,
  regulator, regulators, inspectors, inspectorate, authority, agency, commission, office, department, watchdog,
  service, board, panel, ministry, bureau
