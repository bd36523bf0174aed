name: company
about: organisation
goals:
  - \b(due[ -]diligence|kyc|kyb|red flags|background|backgrounder|dossier|profile|vetting)\b|^(please )?(investigate|research|vet|look into|check out|dig into|tell me about|find out about)\b|\b(know|known) about\b
  - ^(?!(who|when|where|which|why|how|what)\b).*\b(ltd|limited|inc|llc|llp|plc|corp|corporation|gmbh|ag|sa|bv|pty|holdings|company|firm|supplier|vendor|contractor|charity|start-?up)\b
topics:
  - name: Identity
    question: When and where was {subject} set up, and under what names?
    queries: ["{subject}", "{subject} company registration incorporated"]
    sources: opencorporates, wikidata
    registers: identity
    perspective: Registrar
    request: The company registry's full file, with the certificate of incorporation
    follow_names: true
    facts:
      Founded: When was {subject} incorporated or founded?
    asks:
      - name: Formation
        questions:
          - When was the company incorporated?
          - Who founded the company, and when?
        cues: incorporated, incorporation, founded, established, formed, set up, company number, registration
      - name: Other names
        questions:
          - What is the previous name of the company?
          - When did the company change its name?
        cues: previous name*, former name*, formerly, renamed, changed its name, trading as, doing business as, d/b/a
      - name: Address
        questions:
          - Where is the company headquartered?
          - Where is its registered office?
        cues: headquarter*, head office, registered office, principal office, executive offices, based in

  - name: Business
    question: What does {subject} do, and on what scale?
    queries: ["{subject} business products employees"]
    perspective: Customer
    follow_names: true
    facts:
      Employees: How many people does {subject} employ?
    asks:
      - name: What it does
        questions:
          - What is the principal activity of the company?
          - What does the company make or provide?
          - Is the company one of the largest in its industry?
        cues: >-
          principal activit*, nature of business, manufactur*, makes, produces, provides, provider, operates,
          operator, sells, supplies, specialis*, specializ*, develops, largest, one of the
      - name: Size
        questions:
          - How many people does the company employ?
          - What is the capacity of its plants?
          - How many sites does the company operate?
        cues: employs, employed, employees, staff, workforce, headcount, capacity, fleet, branches, plants, facilities
      - name: Operations halted
        seriousness: 2
        means:
          - Production or deliveries were halted.
          - A site was closed or is to close.
          - Workers were laid off.
        questions:
          - Was production or delivery halted or paused?
          - Was the plant shut down?
          - How many workers were laid off?
        cues: halt*, paus*, idle*, shut*, closure, to close, stopped, suspend*, redundanc*, laid off, layoff*

  - name: Ownership
    question: Who owns or controls {subject}?
    queries: ["{subject} owner shareholders parent company", "{subject} acquired OR investors stake"]
    sources: edgar
    registers: owners
    perspective: Registrar
    request: The register of members, and the filing of beneficial owners
    follow_names: true
    facts:
      Owner: Who owns {subject}?
    asks:
      - name: Owners
        questions:
          - Who owns what percent of the company?
          - Which shareholder holds how many shares?
          - What is the parent of the company?
        cues: >-
          owned, owner*, owns, shareholder*, stockholder*, shareholding*, shares, stake, parent, subsidiary of, unit
          of, significant control, controlled by, controlling
      - name: Deals
        seriousness: 1
        questions:
          - Who acquired the company?
          - Is a stake in the company for sale?
          - What did the company agree to sell or buy?
        cues: acquired, acquisition, bought, takeover, merger, sell, sale of, sold, divest*

  - name: People
    question: Who runs {subject}, and who has left?
    queries: ["{subject} directors chief executive", "{subject} resigned appointed"]
    registers: officers
    perspective: Registrar
    request: The registry's record of appointments and resignations
    follow_names: true
    facts:
      Chief executive: Who is the chief executive or managing director of {subject}?
    asks:
      - name: Officers
        questions:
          - Who is the chief executive or managing director?
          - Who is the chief financial officer?
          - Who was appointed a director?
        cues: >-
          director, directors, chief executive, chief financial, ceo, cfo, chair*, president, founder*, secretary,
          appointed
      - name: Departures
        seriousness: 1
        questions:
          - Which director or executive resigned?
          - Which executive was fired?
        cues: resign*, stepped down, step down, fired, ousted, dismissed, succeeded, retire*, disqualif*

  - name: Finances
    question: What are the revenue, profit and cash of {subject}?
    queries: ["{subject} revenue profit annual accounts"]
    sources: [nonprofits, {name: sec_facts, options: {kind: figures}}]
    perspective: Lender
    hypotheses: ["{subject} made a loss."]
    request: The last three years' filed accounts
    facts:
      Revenue: What was the total revenue of {subject}?
      Net result: What was the net profit or loss of {subject}?
    asks:
      - name: Revenue and profit
        questions:
          - What was total revenue or turnover for the year?
          - What was the net profit?
          - How much cash does the company have?
        cues: turnover, revenue*, sales, profit*, earnings, net income, cash, net assets, funding, raised
      - name: Losses
        seriousness: 3
        means:
          - The company reported a net loss.
          - The company's liabilities exceed its assets.
        questions:
          - How large a net loss did the company report for the year?
        cues: loss, losses, net liabilities, deficit
      - name: Write-downs
        seriousness: 2
        means:
          - An impairment charge or write-down was recorded.
        questions:
          - How large an impairment charge or write-down did the company record?
        cues: write-down*, write-off*, wrote off, impairment*, charge of, charges of
      - name: Accounting
        seriousness: 4
        means:
          - The accounts were restated or found to be wrong.
          - The auditor resigned or gave a qualified opinion.
          - A material weakness was found.
        questions:
          - Did the company restate its financial statements?
          - Did the auditor resign or give a qualified opinion?
          - Was a material weakness identified?
        cues: restate*, material weakness*, qualified opinion, adverse opinion, auditor*, accounting irregularit*

  - name: Debts and distress
    question: What does {subject} owe, and are there signs of distress?
    queries: ["{subject} debt insolvency bankruptcy auditor"]
    perspective: Lender
    request: The register of charges or liens, and a search of the insolvency register
    facts:
      Debt: What was the total debt of {subject}?
    asks:
      - name: Solvency
        seriousness: 5
        means:
          - The company filed for bankruptcy.
          - The company is insolvent.
          - There may be doubt about continuing as a going concern.
          - There is a petition to wind up a company.
          - A company went into liquidation, administration or receivership.
          - A company was dissolved.
        questions:
          - Is there doubt about its ability to continue as a going concern?
          - Did the company file for bankruptcy?
          - Is there a petition to wind up the company?
          - Has the company gone into liquidation or administration?
        cues: >-
          going concern, insolven*, bankrupt*, chapter 11, liquidation, liquidator*, winding up, winding-up, wind up,
          administrators, into administration, in administration, receivership, struck off, dissolved
      - name: Loans and payments
        seriousness: 4
        means:
          - A payment was missed or is overdue.
          - A loan covenant was breached.
          - Someone is unable to pay.
          - Someone defaulted.
        questions:
          - Did the company default on its debt?
          - Is the company in breach of a loan covenant?
          - Is the company unable to pay interest to its lenders?
          - How much unpaid tax or overdue debt does the company owe?
        cues: default*, covenant*, arrears, overdue, unpaid, missed, unable to pay, cannot pay, interest payment*
      - name: Credit or insurance
        seriousness: 3
        means:
          - A credit rating was downgraded.
          - An insurer is ending its cover.
          - Lenders stopped funding.
        questions:
          - Was its credit rating downgraded?
          - Did its insurer cancel or refuse to renew cover?
          - Did lenders stop funding the company?
        cues: downgrade*, insurer*, insurance cover, credit line*, lenders
      - name: Debt
        seriousness: 1
        questions:
          - How much does the company owe its lenders?
          - Which bank holds a charge or mortgage over its assets?
        cues: >-
          debt*, loan*, borrow*, lender*, creditor*, overdraft, owes, owed, lien*, mortgage*, floating charge, fixed
          charge, bonds
      - name: Auditor
        questions:
          - Which firm is the auditor of the company?
        cues: auditor*, accounting firm, audited by

  - name: Customers and contracts
    question: Who does {subject} do business with, and what contracts does it hold?
    queries: ["{subject} contract awarded customers"]
    sources: usaspending
    perspective: Customer
    request: Contract award notices, or a public-records request to likely buyers
    follow_names: true
    asks:
      - name: Contracts
        questions:
          - What contract was the company awarded, and what is it worth?
          - What grant did the company receive?
        cues: contract, contracts, tender*, awarded, procurement, grant, subsidy, subsidies, concession, joint venture
      - name: Dependence
        seriousness: 1
        questions:
          - What percent of revenues came from its largest customer?
          - Who is its sole customer?
        cues: customer*, client*, buyer*, of revenues, of our revenues, of turnover, of sales
      - name: Contract dispute
        seriousness: 3
        means:
          - A contract was ended, or notice was given to end it.
          - The parties are in a dispute.
          - A customer has not paid.
        questions:
          - Was notice given to terminate the contract?
          - Has its customer defaulted on unpaid bills?
          - Is the agreement in dispute?
        cues: terminat*, cancel*, rescind*, disput*, unpaid, default*, breach of contract

  - name: Courts
    question: Has {subject} been sued or prosecuted, and with what result?
    queries: ["{subject} lawsuit court judgment", "{subject} settlement prosecution"]
    sources: courtlistener
    perspective: Regulator
    request: A party-name search of the courts where it trades
    asks:
      - name: Criminal case
        seriousness: 5
        means:
          - Someone was arrested, charged or prosecuted.
          - Someone pleaded guilty or was convicted.
          - A prosecution agreement was made.
          - There is a criminal investigation.
        questions:
          - Was the company criminally charged with fraud or conspiracy?
          - Did the company plead guilty?
          - Was an executive indicted or convicted?
          - Did the company enter a deferred prosecution agreement?
        cues: >-
          criminal*, prosecut*, indict*, convicted, conviction, plead*, guilty, plea, arrested, acquitted, charged,
          conspiracy, felony, sentenced, jailed
      - name: Judgment or settlement
        seriousness: 4
        means:
          - The company paid or agreed to pay to settle legal claims.
          - The defendant has to pay.
          - A court ruled against the company.
        questions:
          - How much did the company agree to pay to settle the allegations?
          - How much must the defendant pay under the judgment?
          - What damages were awarded against the company?
        cues: >-
          judgment, judgement, verdict, damages, settled, settlement*, settle, liable, must pay, ordered to pay,
          agreed to pay, will pay, to pay, to resolve, injunction
      - name: Lawsuit
        seriousness: 2
        means:
          - A lawsuit or claim was filed.
          - There is an arbitration.
        questions:
          - Who filed a lawsuit against the company?
          - Whom has the company sued?
          - Has arbitration begun?
        cues: >-
          lawsuit*, sued, sues, suit, litigation, claimant*, plaintiff*, tribunal, arbitrat*, class action,
          counterclaim
      - name: Criticised in court
        seriousness: 2
        questions:
          - What did the judge find about the evidence of the witness?
          - What did the court rule?
        cues: i find, i found, judge, court found, court held, ruled

  - name: Regulators and incidents
    question: What have regulators found about {subject}, and what has gone wrong in its operations?
    queries: ["{subject} fined regulator violation", "{subject} recall accident data breach"]
    sources: fedregister
    perspective: Regulator
    hypotheses: ["{subject} was fined."]
    request: The regulator's inspection reports and enforcement file, by public-records request
    asks:
      - name: Penalty
        seriousness: 4
        means:
          - A fine or penalty was imposed, paid or proposed.
        questions:
          - How much was the company fined?
          - What civil penalty was imposed on the company?
        cues: fined, fines, a fine, the fine, penalt*, penali*, consent order, cease and desist
      - name: Licence
        seriousness: 4
        means:
          - A licence or permit was lost or is at risk.
          - A product was banned, grounded or recalled.
          - The company faces exclusion or suspension.
        questions:
          - Will its licence or permit be suspended or revoked?
          - Did the regulator ban or ground its product?
          - Was the company excluded from government programmes?
          - Was its product recalled?
        cues: >-
          licence*, license*, permit, permits, revok*, revocation, suspend*, suspension, banned, grounded, grounding,
          exclu*, recall*
      - name: Safety or environment
        seriousness: 4
        means:
          - There was an accident.
          - There was a fire.
          - People were killed or hurt.
          - There was pollution.
          - Data was stolen.
        questions:
          - Were people killed or injured in an accident or crash?
          - What legal actions resulted from the accident?
          - Did a fire or explosion break out?
          - Was there a spill or pollution?
          - Was customer data stolen in a breach?
        cues: >-
          accident*, crash*, injur*, died, death*, killed, fatal*, fire, explosion, spill*, pollut*, contaminat*, data
          breach, ransomware
      - name: Compliance
        seriousness: 3
        means:
          - A rule was broken.
          - Inspectors found something.
        questions:
          - What did inspectors find?
          - Which law or rule did the company violate?
        cues: inspect*, enforcement, violation*, violated, contravention, non-compliance, breach*, warning letter
      - name: Investigation
        seriousness: 3
        means:
          - There is or was an investigation.
          - A subpoena was received or a raid took place.
        questions:
          - Who is investigating the company?
          - Did the company receive a subpoena or get raided?
        cues: investigat*, inquiry, probe, subpoena*, raid*

  - name: Allegations
    question: What has been alleged against {subject}, and how did it answer?
    queries: ["{subject} allegations investigation", "{subject} fraud complaints denied"]
    sources: gdelt
    perspective: Reporter
    asks:
      - name: Allegation
        seriousness: 4
        means:
          - Someone alleged wrongdoing.
          - The company is accused of something.
        questions:
          - What fraud is alleged against the company?
          - Is the company accused of paying bribes or kickbacks?
          - What have former employees or whistleblowers alleged about the company?
          - Did the company falsify records or mislead anyone?
          - Is the company accused of tax evasion or money laundering?
        cues: >-
          alleg*, accus*, whistleblower*, whistle-blower*, fraud*, defraud*, brib*, corrupt*, kickback*, launder*,
          falsif*, false claims, mislead*, misled, evasion
      - name: Treatment of people
        seriousness: 4
        means:
          - Someone has been accused of mistreating people.
        questions:
          - Is the company accused of human rights violations?
          - Is the company accused of discrimination or harassment?
          - Is the company accused of using forced labour?
        cues: >-
          human rights, abuse*, forced labo*, child labo*, harass*, discriminat*, misconduct, complicit*, complaint*
      - name: Response
        questions:
          - Did the company deny the allegations?
          - Has the company appealed against the decision?
        cues: denied, denies, deny, rejected, wrongdoing, appeal*, spokes*, declined to comment, do not accept

  - name: Related parties
    question: Does {subject} have related-party dealings, political ties or conflicts of interest?
    queries: ["{subject} conflict of interest donation lobbying"]
    sources: lda, littlesis
    perspective: Reporter
    after: Ownership, People
    request: Registers of interests, donations and lobbying
    follow_names: true
    asks:
      - name: Interests
        seriousness: 3
        questions:
          - Who is married to a director of the company?
          - Is an official a relative of its owner?
          - Who declared a conflict of interest?
        cues: >-
          conflict of interest, conflicts of interest, declared an interest, recus*, married, husband, wife, spouse,
          brother*, sister*, son, daughter, cousin, nephew, niece, in-law, undisclosed
      - name: Related parties
        seriousness: 3
        questions:
          - How much did the company lend or pay to its parent or a related party?
        cues: related party, related-party, related parties, parent, intercompany, management fee*
      - name: Political ties
        seriousness: 1
        questions:
          - How much did the company donate or spend on lobbying?
          - Did ministers or the White House intervene for the company?
        cues: donat*, lobby*, campaign contribution*, political, minister, white house, senator

  - name: Sanctions
    question: Is {subject}, or anyone behind it, on a sanctions list or watchlist?
    queries: ["{subject} sanctions OFAC debarred"]
    sources:
      - {name: sanctions, screens: true}
      - {name: opensanctions, screens: true}
      - {name: sam_exclusions, screens: true}
      - {name: icij_offshore, screens: true}
    perspective: Regulator
    after: Ownership, People
    hypotheses: ["{subject} was sanctioned."]
    request: A screening of the company, its owners and its directors against the official sanctions lists
    asks:
      - name: Sanctions
        seriousness: 5
        means:
          - Someone was sanctioned, designated or blacklisted.
          - Someone is on a sanctions list.
        questions:
          - Is the company on a sanctions list?
          - Was the company designated by OFAC and its assets frozen?
          - Was the company debarred or blacklisted?
        cues: >-
          sanctions, sanctioned, ofac, ofsi, sdn list, specially designated, designated, watchlist*, watch list*,
          blacklist*, debar*, entity list, asset freeze, assets frozen

  - name: Other facts
    question: What else do the sources say about {subject}?
    leftovers: true
    follow_names: true

  - name: Connected names
    question: What do other sources say under the names of the people and companies linked to {subject}?
    after: Ownership, People, Related parties
    connections: true
