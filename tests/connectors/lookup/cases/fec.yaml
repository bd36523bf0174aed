searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - &no_candidates {path: /candidates/search/, json: &none {pagination: {count: 0}, results: []}}
      - path: /committees/
        sent: {q: Varrowmere Recycling}
        json: &committee
          pagination: {count: 1}
          results: [{committee_id: C00999901, name: VARROWMERE RECYCLING PAC, treasurer_name: "MARSH, QUILLON"}]
    says: ["PAC | Political committee registered with the FEC, ID: C00999901", "Treasurer: MARSH, QUILLON"]
  - query: c00999901
    options: {kind: committees}
    replies: [{path: /committees/, sent: {committee_id: C00999901}, json: *committee}]
    says: [VARROWMERE RECYCLING PAC]
  - query: "*"
    options: {kind: all_candidates, cycle: 2026, office: House, state: oh}
    replies:
      - path: /candidates/search/
        sent: {page: 2}
        json:
          pagination: {count: 2}
          results: [{candidate_id: H6OH99002, name: "MARSH, QUILLON", office_full: House}]
      - path: /candidates/search/
        sent: {office: H, state: OH}
        json:
          pagination: {count: 2}
          results:
            - {candidate_id: H6OH99001, name: "FENWRAY, ORLA", office: H, office_full: House, state: OH, district: "10", election_years: [2026]}
    count: 2
    says: ["candidate for: House | State: OH | District: 10 | Election years: 2026", MARSH]
  - query: Varrowmere Recycling Ltd
    options: {kind: contributions, cycle: 2026}
    replies:
      - {path: /schedules/schedule_a/, sent: {contributor_name: Varrowmere Recycling}, json: *none}
      - path: /schedules/schedule_a/
        sent: {last_index: 41, last_contribution_receipt_date: "2025-05-06"}
        json:
          pagination: {count: 2, last_indexes: {last_index: "40", last_contribution_receipt_date: "2025-01-02"}}
          results:
            - {sub_id: "40", committee_id: C00999902, contributor_name: "MARSH, QUILLON", contribution_receipt_amount: -250, contribution_receipt_date: null, memo_code: X}
      - path: /schedules/schedule_a/
        sent: {contributor_employer: Varrowmere Recycling, two_year_transaction_period: 2026}
        json:
          pagination: {count: 2, last_indexes: {last_index: "41", last_contribution_receipt_date: "2025-05-06"}}
          results:
            - sub_id: "41"
              committee_id: C00999902
              committee: {name: FRIENDS OF ORLA FENWRAY}
              contributor_name: MARSH, QUILLON
              contributor_street_1: 1 FICTION LANE
              contributor_employer: VARROWMERE RECYCLING
              contribution_receipt_amount: 3300.0
              contribution_receipt_date: "2025-05-06T00:00:00"
    count: 2
    says: ["from MARSH, QUILLON to FRIENDS OF ORLA FENWRAY | Amount: $3,300 | Date: 2025-05-06", "employer: VARROWMERE", "-$250", a memo entry]
    never_says: [FICTION LANE]
  - query: H6OH99001
    options: {kind: independent_expenditures}
    replies:
      - path: /schedules/schedule_e/
        sent: {candidate_id: H6OH99001, most_recent: "true"}
        json:
          pagination: {count: 1}
          results:
            - sub_id: "52"
              committee_id: C00999901
              committee: {name: VARROWMERE RECYCLING PAC}
              candidate_name: FENWRAY, ORLA
              support_oppose_indicator: O
              payee_name: TOLLAN MEDIA
              expenditure_amount: 18000
              expenditure_date: "2025-10-01"
              pdf_url: https://docquery.fec.gov/cgi-bin/fecimg/?202510019000000001
    says: ["In opposition to the candidate: FENWRAY, ORLA | Amount: $18,000"]
    reads: ["https://docquery.fec.gov/cgi-bin/fecimg/?202510019000000001"]
empty:
  query: Varrowmere
  replies: [*no_candidates, {path: /committees/, json: *none}]
recorded:
  - query: AAA
    options: {kind: candidates}
    limit: 20
    replies: [{path: /candidates/search/, file: fec/candidates_2015.json}]
    outcome: partial
    count: 20
    detail: the first 20 of 21,279
    says: ["AAA, TRUEPROSNC | Registered with the FEC as a candidate for: President | Party: Republican Party"]
