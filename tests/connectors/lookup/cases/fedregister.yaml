searches:
  - query: battery recycling
    options: {since: "2024-01-01", agencies: Environmental Protection Agency}
    replies:
      - path: /documents.json
        sent:
          conditions[term]: battery recycling
          conditions[publication_date][gte]: "2024-01-01"
          conditions[agencies][]: environmental-protection-agency
          page: 1
        json:
          count: 2
          next_page_url: https://www.federalregister.gov/api/v1/documents?page=2
          results:
            - title: Standards for Battery Recyclers
              html_url: https://www.federalregister.gov/d/2025-00001
              document_number: 2025-00001
              publication_date: "2025-01-06"
              type: Rule
              effective_on: "2025-03-01"
              abstract: This rule limits how long batteries may be stored.
              raw_text_url: https://www.federalregister.gov/documents/full_text/text/2025-00001.txt
      - path: /documents.json
        sent: {page: 2}
        json:
          count: 2
          results:
            - {title: Correction, html_url: "https://www.federalregister.gov/d/2025-00002", document_number: 2025-00002, publication_date: "2025-01-09"}
    count: 2
    says: ["Effective: 2025-03-01", This rule limits how long batteries may be stored.]
    reads: ["https://www.federalregister.gov/documents/full_text/text/2025-00001.txt"]
empty:
  query: Varrowmere
  replies: [{path: /documents.json, json: {count: 0, description: Documents matching 'Varrowmere'}}]
recorded:
  - query: executive order
    replies: [{path: /documents.json, file: fedregister/documents_search.json}]
    outcome: partial
    count: 5
    detail: the first 5 of 962
    says: ["Published in the Federal Register: 2020-08-12", "Agency: Executive Office of the President"]
