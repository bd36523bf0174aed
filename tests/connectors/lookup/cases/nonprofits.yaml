searches:
  - query: Varrowmere Foundation
    options: {state: oh}
    replies:
      - path: /search.json
        sent: {q: Varrowmere Foundation, "state[id]": OH, page: 0}
        json: {total_results: 1, num_pages: 1, organizations: [{ein: 1234567, name: Varrowmere Foundation}]}
      - path: /organizations/1234567.json
        json:
          organization: {ein: 1234567, name: Varrowmere Foundation, city: Dayton, state: OH}
          filings_with_data: [{tax_prd: 202312, totrevenue: 481200, totliabend: 0, pdf_url: null}]
          filings_without_data: [{tax_prd: 202412, pdf_url: "https://projects.propublica.org/990.pdf"}]
    says: ["EIN: 00-1234567", "ending: 2023-12 | Total revenue: $481,200 | Total liabilities: $0"]
    detail: bars robots from the forms' PDFs
empty:
  query: Varrowmere
  replies: [{path: /search.json, status: 404, json: {total_results: 0, organizations: [], num_pages: 0}}]
recorded:
  - query: Pro Publica
    limit: 1
    replies:
      - {path: /search.json, file: nonprofits/search.json}
      - {path: /organizations/142007220.json, file: nonprofits/organization.json}
    outcome: partial
    says: ["EIN: 14-2007220", "Total assets: $63,355,096"]
