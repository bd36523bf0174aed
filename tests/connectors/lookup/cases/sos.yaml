searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - path: /BusinessEntityKeywordSearch
        sent: {search-term: Varrowmere Recycling}
        json:
          RecordCount: 1
          EntityData:
            - EntityID: "209900000001"
              EntityName: Varrowmere Recycling Ltd
              EntityType: Stock Corporation - CA - General
              StatusDescription: Active
              FilingDate: "2021-12-06T09:33:09.6"
              Jurisdiction: CALIFORNIA
              StandingFTB: Good
              AgentName: Odile Ostrevane
    says:
      - "Status: Active | First filed in California: 2021-12-06 | Formed in: CALIFORNIA"
      - "Varrowmere Recycling Ltd | Registered agent for service of process: Odile Ostrevane"
    urls: ["https://bizfileonline.sos.ca.gov/search/business#209900000001"]
empty:
  query: Varrowmere
  replies: [{path: /BusinessEntityKeywordSearch, json: {RecordCount: 0, EntityData: []}}]
