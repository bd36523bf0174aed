searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - path: /companies/search
        sent: {q: Varrowmere Recycling, order: score}
        json: &found
          results:
            total_count: 1
            total_pages: 1
            companies:
              - company: &company
                  name: VARROWMERE RECYCLING LTD
                  company_number: "09999901"
                  jurisdiction_code: gb
                  opencorporates_url: https://opencorporates.com/companies/gb/09999901
                  incorporation_date: "2016-02-11"
                  current_status: Active
      - &detail
        path: /companies/gb/09999901
        json:
          results:
            company:
              <<: *company
              previous_names: [{company_name: TOLLAN SCRAP LTD}]
              officers:
                - officer: {name: ORLA FENWRAY, position: director, start_date: "2016-02-11", end_date: null}
                - officer: {name: QUILLON MARSH, position: secretary, end_date: "2021-06-30"}
    says:
      - "(company number 09999901, GB) | Incorporated: 2016-02-11 | Status: Active"
      - "| Officer: ORLA FENWRAY | Position: director"
      - "Former officer: QUILLON MARSH"
      - "Former names: TOLLAN SCRAP LTD"
  - query: Varrowmere
    options: {jurisdiction: GB}
    replies: [{path: /companies/search, sent: {jurisdiction_code: gb}, json: *found}, *detail]
    says: [ORLA FENWRAY]
empty:
  query: Varrowmere
  replies: [{path: /companies/search, json: {results: {companies: [], total_count: 0, total_pages: 0}}}]
