searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - path: /search-index
        sent: {q: '"Varrowmere Recycling"', startdt: "2001-01-01", from: 0}
        json: &filing
          timed_out: false
          _shards: {failed: 0}
          hits:
            total: {value: 1, relation: eq}
            hits:
              - _id: "0009999901-25-000004:ex21.htm"
                _source:
                  ciks: ["0009999901"]
                  display_names: ["Varrowmere Recycling Ltd  (VRWM)  (CIK 0009999901)"]
                  form: 10-K
                  file_type: EX-21
                  file_description: List of subsidiaries
                  file_date: "2025-03-14"
                  period_ending: "2024-12-31"
    says: ["SEC Form 10-K: Varrowmere Recycling Ltd (VRWM)", "Commission: 2025-03-14", "Attachment: EX-21"]
    reads: ["https://www.sec.gov/Archives/edgar/data/9999901/000999990125000004/ex21.htm"]
  - query: Quillon "Q" Marsh
    options: {forms: "10-k, def 14a", filer: Varrowmere, since: "2024-01-01"}
    replies:
      - path: /search-index
        sent: {q: '"Quillon Q Marsh"', forms: "10-K,DEF 14A", entityName: Varrowmere, startdt: "2024-01-01"}
        json: *filing
    says: [SEC Form 10-K]
    never_says: [Quillon]
empty:
  query: Varrowmere Inc
  replies:
    - path: /search-index
      sent: {q: '"Varrowmere Inc" OR "Varrowmere Incorporated"'}
      json: {timed_out: false, _shards: {failed: 0}, hits: {total: {value: 0, relation: eq}, hits: []}}
recorded:
  - query: ford
    replies: [{path: /search-index, file: edgar/fulltext_search.json}]
    outcome: partial
    count: 10
    detail: Only the first 10 results
    says: ["SEC Form 10-Q: FORD MOTOR CREDIT CO LLC", "Accession number: 0000038009-22-000039"]
  - query: technology
    replies: [{path: /search-index, file: edgar/fulltext_search_one_hit.json}]
    reads: ["https://www.sec.gov/Archives/edgar/data/1865782/000095017025055890/btsg-2025_ars.pdf"]
  - query: fordasfsdfsdf
    replies: [{path: /search-index, file: edgar/fulltext_search_empty.json}]
    outcome: empty
    count: 0
