# Words that negate, hedge, accuse or reverse what a sentence says.

denials: deny, denies, denied, denying

# Whether one of these negates anything depends on its sense: "dismissed the claim", "dismissed the driver".
implied_negators: >
  without, hardly, scarcely, barely, rarely, seldom, unable, unlikely, fail to, fails to, failed to, failing to,
  failure to, refuse, refuses, refused, refusing, refusal, decline to, declines to, declined to, declining to,
  dismiss, dismisses, dismissed, reject, rejects, rejected, lack, lacks, lacked, lacking, yet to, ruled out,
  instead of, rather than, except, excluding, false, falsely, untrue, unfounded

plain_negators: not, never, no, none, nobody, nothing, neither, nor, cannot

# Besides the three lists above. It ends with the commonest negators of other languages.
other_negators: >
  nowhere, cleared of, acquitted, nicht, kein, keine, keinen, keiner, nie, ohne, pas, jamais, aucun, aucune, nunca,
  não, niet, geen, не, нет, 不, 没, 未

# In the sentence after an adverse one, they take some of it back.
other_limiting: >
  no, not, nor, neither, nobody, none, never, without, waived, repaid, remedied, lifted, reversed, overturned,
  quashed, dismissed, dropped, withdrawn, acquitted, cleared, appeal, appealed, disputes, disputed

# These negate a noun, so a restatement may put the negation elsewhere in the clause.
noun_negators: no, none, nobody, nothing, neither, nor, without, lack, lacks, lacked, lacking

not_negations: not only, not just, no doubt

hedges:
  attribution: >
    according to, said, say, says, saying, told, stated, states that, reported that, reports that, argue, argues,
    argued, believe, believes, believed, thought to, thinks, insisted, insists, asserted, asserts, testified,
    wrote that, laut, selon, según, deny, denies, denied, denying
  allegation: >
    allege, alleges, alleged, allegedly, alleging, allegation, allegations, accuse, accuses, accused, accusing,
    accusation, accusations, claim that, claims that, claim to, claims to, claims, claimed, claiming, suspect,
    suspects, suspected, suspicion, charged with, indicted, reportedly, reported to, purported, purportedly, supposed,
    supposedly, rumoured, rumored, rumour, rumours, rumor, rumors, unconfirmed, unverified, angeblich, mutmaßlich,
    présumé, presuntamente
  possibility: >
    may, might, could, can, possible, possibly, perhaps, maybe, potential, potentially, probable, probably, likely,
    unlikely, apparent, apparently, seem, seems, seemed, seemingly, appear to, appears to, appeared to, suggest,
    suggests, suggested, presumably, presumed, arguably, unclear
  future: will
  prospect: >
    would, expect, expects, expected, expecting, forecast, forecasts, projected, predict, predicts, predicted,
    anticipated, plan to, plans, plan, planned, planning, propose, proposes, proposed, proposing, proposal, proposals,
    intend, intends, intended, aim to, aims to, aimed to, hope to, hopes, hoped, due to be, set to, scheduled,
    considering, agreed to, offered to, promised, pledged, threatened, wants, wanted, seeks, seeking, sought,
    tried to, trying to, attempted, attempt to, draft, pending
  advice: should, ought, recommend, recommends, recommended, urged, called for
  estimate: estimate, estimates, estimated, preliminary, provisional
  association: associated with, association between, linked to, linked with, correlated, correlates, correlation
  condition: if, unless, whether, provided that, subject to, assuming

# A statement may use a word from the left of a row only if its quotes have one from either side of that row.
accusations:
  - abuse, harass | mistreat, harassment
  - arrest | detain, custody, apprehend
  - assault | attack
  - >
    bankrupt, bankruptcy, insolvent, insolvency | chapter, liquidation, liquidator, winding, wound, administration,
    receivership, creditor, concern
  - >
    breach, violate, violation | contravene, contravention, infringe, noncompliance, compliance, comply, offence,
    offense
  - bribe, bribery, kickback, corrupt, corruption | graft, payoff
  - cheat, defraud, fraud, fraudulent, fraudulently, fraudster, scam, swindle | deceive, deception
  - collude, collusion, conspire, conspiracy | plot
  - conceal, secretly | hide, secret, undisclosed
  - confess | admit, confession, guilty
  - convict, conviction, guilty | sentenced
  - >
    crime, criminal, criminally | convict, felony, guilty, indict, indictment, offence, offense, prosecute,
    prosecutor, prosecution, police, sentenced
  - dead, death, die, kill | fatal, fatality, deceased, late, lives
  - deliberately, intentionally, knowingly | deliberate, intentional, wilful, willful, wilfully, willfully
  - embezzle, embezzlement, steal, theft, thief | misappropriate, loot
  - evade, evasion | dodge
  - extort, extortion, blackmail |
  - fake, falsify, falsification, forge, forgery, fabricate | false, fictitious, bogus
  - fined | penalty, penalise, penalize
  - illegal, illegally, illicit, unlawful, unlawfully | violate, violation, breach, offence, offense, crime, criminal
  - imprison, jail, prison | imprisonment, sentenced, custody
  - indict, indictment, prosecute | charge, prosecution, prosecutor
  - launder |
  - lied, liar, mislead, misled | false, misrepresent, misstatement, deceive
  - misconduct, wrongdoing | allege, allegation, accuse, fraud, violation, breach, improper
  - murder | homicide
  - negligence, negligent |
  - racist | racism
  - rape |
  - sacked, fired | dismiss, terminate, oust
  - sanctioned | penalty, fined
  - scandal |
  - sentenced | jail, prison, imprisonment
  - smuggle, traffick |
  - sue | suit, lawsuit, claimant, plaintiff, complaint, litigation
  - terrorist, terrorism | terror
  - toxic, unsafe | hazardous, dangerous, poison, safety

proceedings: case, charge, claim, complaint, indictment, investigate, inquiry, lawsuit, petition, sue, suit, trial

# An assessment that shares no word but a name with its quotes must at least read as a judgement.
judgements: >
  risk, risky, likely, unlikely, probably, should, appear, seem, suggest, doubt, doubtful, concern, caution, warrant,
  unclear, uncertain, evidence, reliable, credible, serious

# With no judge, a statement may use none of these unless its quotes do.
loaded: >
  admit, because, cause, charge, collapse, confirm, deny, dismiss, innocent, liable, lie, prove, proven, refuse,
  resign, therefore

# Nor these. They go by spelling, because "certain", "major" and "known" share a stem with one of them.
sweeping: >
  all, always, best, biggest, entire, entirely, entirety, every, highest, largest, lowest, majority, majorities,
  minority, minorities, most, mostly, only, record, smallest, sole, solely, worst, many, few, several, former,
  formerly, must, definitely, certainly

# Without one of these, the word after it means something else.
qualifiers: former, deputy, acting, interim, assistant, adjusted, underlying, organic, diluted, unaudited, attempted

# Each row holds sides that exclude one another.
opposites:
  - >
    rise, increase, grow, growth, climb, gain, raise, soar, surge, jump, up, expand, boost | fall, decrease, decline,
    drop, shrink, cut, reduce, reduction, plunge, slump, down
  - higher, more, above, greater, larger | lower, less, below, fewer, smaller
  - high | low
  - before, earlier, prior, precede | after, later, follow
  - win, victory | lose
  - profit, surplus | loss, deficit
  - buy, acquire, purchase, acquisition, buyer | sell, sale, divest, seller
  - open, launch, start, begin | close, shut, end, finish, stop
  - approve, accept, allow, grant, uphold, upheld, permit | reject, ban, block, overturn, revoke, prohibit, forbid
  - support, favour, favor | oppose, against
  - hire, appoint, join | fire, sack, leave, quit, resign
  - convict, guilty | acquit, innocent
  - lend, lender, creditor | borrow, borrower, debtor
  - import | export
  - pay, give, send | receive, owe
  - succeed, success, pass | fail, failure
  - improve, better, strengthen, strong | worsen, worse, weaken, weak
  - positive | negative
  - public | private
  - true | false
  - include | exclude
  - maximum | minimum
  - oldest, older | youngest, younger
  - warm, hot | cool, cold
  - large, big, major | small, minor
  - long, longest | short, shortest
  - early | late
  - born, birth | die, death
  - plaintiff | defendant
  - parent | subsidiary
  - gross | net
  - north, northern | south, southern | east, eastern | west, western
  - father | mother | son | daughter | brother | sister | husband | wife
  - men, man, male | women, woman, female
  - hour, hourly | day, daily | week, weekly | month, monthly | year, annual, annually, yearly | decade | century
  - spring | summer | autumn | winter

opposite_links:
  - for, against
  - by, against
  - with, against
  - to, from
  - to, by

negating_prefixes: un, in, im, il, ir, non, dis

# The words of a row count as one word.
synonyms:
  - rise, increase, grow, climb
  - fall, decrease, drop
  - buy, acquire, purchase, acquisition
  - begin, start
  - close, shut
  - company, firm, business
  - employ, employee, worker, staff, workforce
  - film, movie
  - show, indicate, demonstrate
  - big, large
  - ex, former, formerly

# Words that a restatement needs and that assert nothing on their own.
neutral: >
  company, firm, organisation, organization, group, person, people, total, amount, number, figure, located, based,
  named, called, known, including, include, source, document, report, note, state, describe, time, period, place,
  part, additionally, furthermore, moreover, meanwhile, overall, respectively, worth, value

# They tell how a matter ended.
outcomes: >
  dismissed, acquitted, convicted, sentenced, jailed, overturned, quashed, upheld, ruled, cleared, settled, collapsed,
  dissolved, resigned, died
