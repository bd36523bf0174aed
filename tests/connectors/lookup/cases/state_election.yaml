searches:
  - query: Odile Q. Varrowmere
    options: {state: nc, year: 2026}
    replies:
      - &file
        path: /2026/Candidate Filing/Candidate_Listing_2026.csv
        type: csv
        text: |
          "election_dt","county_name","contest_name","name_on_ballot","first_name","middle_name","last_name","street_address","phone","candidacy_dt","party_contest","party_candidate"
          "03/03/2026","WAKE","NC STATE SENATE DISTRICT 04","Dilly Varrowmere","ODILE","","VARROWMERE","1 HOME LANE","5550100","12/02/2025","DEM","DEM"
          "03/03/2026","DURHAM","NC STATE SENATE DISTRICT 04","Dilly Varrowmere","ODILE","","VARROWMERE","1 HOME LANE","5550100","12/02/2025","DEM","DEM"
          "11/03/2026","WAKE","NC STATE SENATE DISTRICT 04","Dilly Varrowmere","ODILE","","VARROWMERE","1 HOME LANE","5550100","12/02/2025","","DEM"
          "11/03/2026","WAKE","NC STATE SENATE DISTRICT 14","Bram Ketterlow","BRAM","","KETTERLOW","2 HOME LANE","5550101","12/03/2025","","REP"
    count: 2
    says:
      - "Dilly Varrowmere | Filed in North Carolina as a candidate for: NC STATE SENATE DISTRICT 04 | In the DEM primary of: 2026-03-03 | Party: DEM | Filed: 2025-12-02 | Counties that vote: DURHAM; WAKE"
      - "In the election of: 2026-11-03"
    never_says: [Ketterlow, HOME LANE]
  - query: state senate district 4
    options: {year: 2026}
    replies: [*file]
    outcome: partial
    detail: Only North Carolina's
    count: 2
    says: [Varrowmere]
    never_says: [Ketterlow]
  - query: Odile Varrowmere
    options: {state: MD}
    replies: [{web_hits: ["https://elections.maryland.gov/elections/2026/candidates.html"]}]
    reads: ["https://elections.maryland.gov/elections/2026/candidates.html"]
empty: {query: Ostrevane, options: {state: NC, year: 2026}, replies: [*file]}
