name: person
about: person
goals:
  - \b(due[ -]diligence|kyc|red flags|background|backgrounder|dossier|profile|vetting|biography)\b|^(please )?(investigate|research|vet|look into|check out|dig into|tell me about|find out about)\b|\b(know|known) about\b
  - ^who is (?!(the|an?|behind|responsible|in|on)\b)(\S+ ){1,3}\S+$
topics:
  - name: Identity
    question: Who is {subject}, and where from?
    queries: ["{subject}", "{subject} biography born"]
    sources: wikidata
    perspective: Biographer
    request: A record that gives a date of birth, to tell namesakes apart
    facts:
      Born: When was {subject} born?
    asks:
      - name: Birth
        questions:
          - When and where was the person born and raised?
        cues: born, aged, date of birth, grew up, raised in, native of, née, maiden name, also known as
      - name: Home
        questions:
          - Where does the person live, and with what nationality?
        cues: nationality, citizen*, lives in, resident

  - name: Education
    question: What education and qualifications does {subject} have, or claim?
    queries: ["{subject} education degree university"]
    perspective: Employer
    request: Confirmation of each degree or licence from the body that awarded it
    asks:
      - name: Education
        questions:
          - What degree did the person earn, and from which university?
        cues: >-
          degree*, graduat*, studied, universit*, doctorate, phd, mba, master's, bachelor*, diploma, qualified,
          chartered, enrolled
      - name: Qualifications
        seriousness: 3
        questions:
          - Was a degree or qualification that the person claimed found to be false?
        cues: no record, never graduated, plagiari*, resume, résumé, cv, claimed, registrar

  - name: Career
    question: What posts has {subject} held, and why did they end?
    queries: ["{subject} career appointed resigned"]
    perspective: Employer
    request: Confirmation of posts and dates from each employer
    asks:
      - name: Posts
        seriousness: 1
        questions:
          - What office was the person elected to?
          - What post was the person appointed to?
          - Where did the person work?
        cues: >-
          appointed, elected, re-elected, served, serves, worked, joined, became, named, nominated, promoted, head of,
          chief, chair*, president
      - name: Later career
        seriousness: 1
        questions:
          - What does the person do now?
          - What did the person do after leaving office?
        cues: currently, now, since, retired, after leaving, after her term, after his term
      - name: Leaving a post
        seriousness: 2
        questions:
          - From which post did the person resign?
          - Was the person fired or removed?
        cues: resign*, stepped down, dismissed, fired, removed, ousted, sacked, impeach*

  - name: Business interests
    question: What companies, property and money does {subject} have?
    queries: ["{subject} director shareholder company", "{subject} property financial disclosure"]
    sources: edgar
    perspective: Lender
    request: Searches of the company and land registries by name
    follow_names: true
    asks:
      - name: Companies
        seriousness: 1
        questions:
          - Which companies does the person own or serve as a director?
        cues: >-
          owner*, owns, owned, shareholder*, shares, stake, director*, founded, partner in, consultan*, board, boards
      - name: Property and income
        questions:
          - What property, income or wealth does the person have?
        cues: property, bought, purchased, mortgage*, trust, income, salary, fees, net worth, assets
      - name: Solvency
        seriousness: 4
        questions:
          - Was the person declared bankrupt?
          - What unpaid tax or debts does the person owe?
        cues: bankrupt*, insolven*, unpaid, lien*, debts, default*

  - name: Courts and discipline
    question: Has {subject} been sued, prosecuted or disciplined, and with what result?
    queries: ["{subject} court lawsuit charged", "{subject} fined ethics disciplinary"]
    sources: courtlistener
    perspective: Regulator
    hypotheses: ["{subject} was convicted.", "{subject} was fined."]
    request: A party-name search of the courts, and the professional body's disciplinary record
    asks:
      - name: Criminal case
        seriousness: 5
        means:
          - Someone was arrested, charged or prosecuted.
          - Someone pleaded guilty or was convicted.
          - A prosecution agreement was made.
          - There is a criminal investigation.
        questions:
          - Was the person convicted or sentenced?
          - Was the person arrested or charged?
          - Is the person on trial?
        cues: >-
          arrested, charged, charges, indict*, prosecut*, convict*, plead*, guilty, acquitted, sentenced, jailed,
          prison, trial
      - name: Penalty
        seriousness: 4
        questions:
          - How much was the person fined?
          - Was the person reprimanded for an ethics breach?
          - Was the person disqualified or struck off?
        cues: >-
          fined, penalty, reprimand*, censure*, disciplin*, disqualif*, struck off, disbarred, suspended, ethics, code
          of conduct, breach*, violat*, cleared
      - name: Lawsuit
        seriousness: 2
        questions:
          - Who sued the person?
          - How did the court rule?
        cues: >-
          court, lawsuit*, sued, suit, plaintiff*, claimant*, defendant*, judgment, tribunal, damages, settle*,
          appeal*

  - name: Allegations
    question: What has been alleged against {subject}, and what was the answer?
    queries: ["{subject} allegations investigation denied"]
    sources: gdelt
    perspective: Reporter
    asks:
      - name: Allegation
        seriousness: 4
        questions:
          - Was the person accused of fraud or corruption?
          - Is the person under investigation?
          - What scandal was the person involved in?
          - Was the person accused of harassment or misconduct?
        cues: >-
          alleg*, accus*, whistleblower*, fraud*, brib*, corrupt*, kickback*, misconduct, mislead*, misled, scandal,
          investigat*, inquiry, complaint*, harass*, bully*, bullied
      - name: Criticism
        seriousness: 2
        questions:
          - What was the person criticised for?
        cues: criticis*, criticiz*, critics, controvers*
      - name: Response
        questions:
          - Did the person deny the allegations?
          - Did the person apologise?
        cues: denied, denies, deny, wrongdoing, apologi*, declined to comment

  - name: Ties and conflicts
    question: What family, political and financial ties does {subject} have, and do they conflict with a duty?
    queries: ["{subject} conflict of interest donations family"]
    sources: littlesis
    perspective: Reporter
    after: Business interests
    request: Registers of interests, donations and lobbying
    follow_names: true
    asks:
      - name: Interests
        seriousness: 3
        questions:
          - Did the person fail to declare a conflict of interest?
          - Did the person approve a contract for a relative or donor?
          - What gifts did the person accept?
        cues: >-
          conflict of interest, declared, undeclared, undisclosed, did not disclose, recus*, favour*, favor*,
          nepotism, gift*, hospitality, awarded, approved
      - name: Family
        questions:
          - Who is the person married or related to?
        cues: married, husband, wife, spouse, brother*, sister*, son, daughter, father, mother, cousin, in-law
      - name: Political ties
        seriousness: 1
        questions:
          - Has the person given or taken political donations, or lobbied?
        cues: donat*, donor*, contribution*, lobby*

  - name: Sanctions
    question: Is {subject} on a sanctions list or watchlist?
    queries: ["{subject} sanctions OFAC"]
    sources:
      - {name: sanctions, screens: true}
      - {name: opensanctions, screens: true}
      - {name: sam_exclusions, screens: true}
      - {name: icij_offshore, screens: true}
    perspective: Regulator
    after: Business interests
    hypotheses: ["{subject} was sanctioned."]
    request: A screening against the official sanctions lists
    asks:
      - name: Sanctions
        seriousness: 5
        means:
          - Someone was sanctioned, designated or blacklisted.
          - Someone is on a sanctions list.
        questions:
          - Is the person on a sanctions list?
          - Was the person designated by OFAC and its assets frozen?
          - Was the person debarred or blacklisted?
        cues: >-
          sanctions, sanctioned, ofac, ofsi, sdn list, specially designated, designated, watchlist*, watch list*,
          blacklist*, debar*, entity list, asset freeze, assets frozen, red notice

  - name: Other facts
    question: What else do the sources say about {subject}?
    leftovers: true
    follow_names: true

  - name: Connected names
    question: What do other sources say under the names of the people and companies linked to {subject}?
    after: Business interests, Ties and conflicts
    connections: true
