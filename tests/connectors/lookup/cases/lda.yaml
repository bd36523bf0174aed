searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - path: /filings/
        sent: {client_name: Varrowmere Recycling, ordering: -dt_posted}
        json:
          count: 1
          next: null
          results:
            - filing_type_display: 2nd Quarter - Report
              filing_year: 2025
              filing_document_url: https://lda.gov/filings/public/filing/00000000-0000-4000-8000-000000000001/print/
              dt_posted: "2025-07-18T10:00:00-04:00"
              income: "40000.00"
              expenses: null
              registrant: {id: 9, name: TOLLAN STRATEGIES}
              client: {name: VARROWMERE RECYCLING LTD}
              lobbying_activities:
                - general_issue_code_display: Waste
                  description: Rules on the storage of batteries.
                  lobbyists: [{lobbyist: &marsh {first_name: QUILLON, last_name: MARSH}, covered_position: Committee counsel}]
                  government_entities: [{name: SENATE}]
                - {general_issue_code_display: Taxation, lobbyists: [{lobbyist: *marsh, covered_position: null}]}
      - {path: /filings/, sent: {registrant_name: Varrowmere Recycling}, json: &none {count: 0, next: null, results: []}}
      - {path: /filings/, sent: {lobbyist_name: Varrowmere Recycling}, json: *none}
    says:
      - "Lobbying filing by TOLLAN STRATEGIES for VARROWMERE RECYCLING LTD | Filing: 2025 2nd Quarter - Report"
      - "as the firm reported it: $40,000"
      - "Lobbyist: QUILLON MARSH | Former government posts: Committee counsel"
    never_says: [expenses]
    reads: ["https://lda.gov/filings/public/filing/00000000-0000-4000-8000-000000000001/print/"]
  - query: Tollan Strategies
    options: {kind: registrants}
    replies:
      - path: /registrants/
        sent: {registrant_name: Tollan Strategies}
        json: {count: 1, next: null, results: [{id: 9, name: TOLLAN STRATEGIES, city: Dayton, state: OH}]}
    says: ["Senate ID: 9 | Address: Dayton, OH"]
  - query: Quillon Marsh
    options: {kind: contributions, since: "2025-01-01"}
    replies:
      - {path: /contributions/, sent: {registrant_name: Quillon Marsh}, json: *none}
      - {path: /contributions/, sent: {contribution_honoree: Quillon Marsh}, json: *none}
      - path: /contributions/
        sent: {lobbyist_name: Quillon Marsh, filing_dt_posted_after: "2025-01-01"}
        json:
          count: 1
          next: null
          results:
            - filing_type_display: Mid-Year Report
              filing_year: 2025
              filing_document_url: https://lda.gov/filings/public/contribution/00000000-0000-4000-8000-000000000002/print/
              dt_posted: "2025-07-28T10:00:00-04:00"
              registrant: {name: TOLLAN STRATEGIES}
              lobbyist: *marsh
              contribution_items: [{contributor_name: SELF, payee_name: FRIENDS OF ORLA FENWRAY, amount: "500.00", date: "2025-03-04"}]
    says: ["Contributor: QUILLON MARSH | Paid to: FRIENDS OF ORLA FENWRAY | Amount: $500"]
empty:
  query: The Varrowmere Company
  replies:
    - {path: /filings/, sent: {client_name: Varrowmere}, json: *none}
    - {path: /filings/, sent: {registrant_name: Varrowmere}, json: *none}
    - {path: /filings/, sent: {lobbyist_name: Varrowmere}, json: *none}
recorded:
  - query: Boeing
    limit: 2
    replies: [{path: /filings/, file: lda/filings.json}]
    outcome: partial
    count: 2
    says: ["by PENN AVENUE PARTNERS for LOCKHEED MARTIN CORPORATION", "BOEING COMPANY for itself", "as it reported them: $2,450,000"]
    reads: ["https://lda.gov/filings/public/filing/b4893a31-d047-4ff4-be33-fede34eb8860/print/"]
