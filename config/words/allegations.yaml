# English words for accusations and what comes of them.

# Words for one kind of wrongdoing count as one word.
offences:
  fraud: fraud, frauds, fraudulent, fraudulently, defraud, defrauded, defrauding, scam, swindle, swindled
  bribery: bribery, bribe, bribes, bribed, bribing, kickback, kickbacks, corruption, corrupt
  theft: theft, steal, stole, stolen, stealing, embezzlement, embezzled, embezzling, misappropriated
  laundering: laundering, laundered, launder
  forgery: forgery, forged, forging, falsified, falsifying, falsify, falsification, altered, altering, faked, doctored
  pollution: pollution, polluting, polluted, dumping, dumped, dump
  assault: assault, assaulted, assaulting
  harassment: harassment, harassed, harassing, bullying, bullied
  killing: murder, murdered, murdering, manslaughter, homicide
  evasion: evasion, evading, evaded
  cartel: cartel, collusion, colluded, colluding, fixing, rigging, rigged
  insider: insider
  smuggling: smuggling, smuggled, trafficking
  discrimination: discrimination, discriminated, discriminating
  perjury: perjury
  arson: arson
  rape: rape, raped, raping
  extortion: extortion, blackmail
  obstruction: obstruction, obstructing
  driving: speeding, driving
  spying: espionage, spying

other_wrongs: >
  misconduct, wrongdoing, abuse, abused, illegal, illegally, unlawful, unlawfully, breach, breached, breaches,
  breaching, violated, violating, violation, violations, negligence, negligent, misled, misleading, lied, concealed,
  hid, cheated, underpaid, overcharged, overbilled, inflated, neglect, conspiracy, conspiring, conspired, offence,
  offences, offense, offenses, crime, crimes, criminal, count, counts, treason, robbery, racketeering, possession,
  lying, burglary, larceny, kidnapping, sedition, contempt, tampering, felony, misdemeanor, deceiving

# Words for a case, under the statuses that they can be said of.
stages:
  alleged settled: claim, claims, lawsuit, suit, complaint
  alleged charged settled: allegation, allegations, accusation, accusations, charge, charges, count, counts
  alleged charged: indictment, prosecution
  investigated alleged charged: investigation, inquiry, probe
  investigated alleged charged settled convicted penalised: case, proceedings
  convicted: conviction, convictions, verdict, sentence
  convicted penalised: fine, penalty, finding, findings, decision, ruling
  charged: acquittal

ended: >
  dismissed, dismisses, dropped, drops, withdrawn, withdrew, overturned, overturns, quashed, quashes, vacated,
  discontinued, abandoned, annulled, thrown, threw, struck, set

# Verbs of a case whose subject is the accused.
done_by_the_accused: pleaded, pled, pleads, plead, face, faces, faced, facing, stood, went, paid, received

# Verbs whose subject is the wrongdoer.
deeds: >
  defrauded, swindled, bribed, stole, stolen, embezzled, misappropriated, laundered, forged, falsified, altered,
  faked, doctored, polluted, dumped, assaulted, harassed, bullied, murdered, evaded, colluded, rigged, smuggled,
  discriminated, raped, abused, breached, violated, misled, lied, concealed, hid, cheated, underpaid, conspired,
  overcharged, overbilled, inflated, failed, misrepresented, infringed, manipulated, deceived, falsely, illegally,
  unlawfully, improperly, fraudulently

adverbs: >
  also, later, then, now, since, already, both, each, subsequently, yesterday, today, meanwhile, again, earlier, once

# An inquiry into someone's conduct is into them, as one into their death is not.
conduct: conduct, practices, activities, dealings, handling, accounting, accounts, finances, affairs

representatives: >
  spokesman, spokeswoman, spokesperson, lawyer, lawyers, solicitor, solicitors, attorney, attorneys, counsel,
  representative

# Before a cue, these mean that it has not happened.
unreal: >
  not, never, no, nobody, none, neither, nor, without, could, may, might, would, will, should, can, must, if, unless,
  whether, be, being, risk, risks, risked, avoid, avoided, escaped, asked, asking, urged, seeks, seeking, sought,
  wants, motion, to

# Words of procedure, which every case has and which therefore tell no two apart.
other_procedure: >
  allege, allegation, allegedly, accuse, accusation, claim, charge, count, case, convict, conviction, guilty, plead,
  acquit, clear, dismiss, drop, withdraw, overturn, quash, throw, fine, penalty, sentence, jail, prison, trial,
  appeal, deny, denial, comment, decline, reject, say, said, tell, find, evidence, lack, lawyer, spokesman,
  spokeswoman, spokesperson, statement, company, firm, former, director, executive, chief, year, month, week, last,
  later, wrongdoing, offence, criminal, indict, indictment, lawsuit, sue, defendant, respondent, respond, request,
  question, reach, innocence, maintain, dispute, decision, settle, settlement, resolve, agree, pay, arrest,
  investigate, not, face, file, bring, investigation, finding, accept, lodge, strongly, all, any, mr, ms, mrs

# A search for how a case ended looks for these.
outcome_words: >
  acquitted, cleared, dismissed, dropped, overturned, quashed, withdrawn, convicted, guilty, sentenced, denied,
  denies, appeal
