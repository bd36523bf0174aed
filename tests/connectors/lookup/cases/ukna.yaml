searches:
  - query: Varrowmere Recycling
    options: {since: 1950, until: 1960}
    replies:
      - path: /search/records
        sent: {sps.searchQuery: Varrowmere Recycling, sps.page: 0, sps.dateFrom: "1950-01-01", sps.dateTo: "1960-12-31"}
        json:
          count: 1
          nextBatchMark: ""
          records:
            - id: C101
              reference: BT 31/1/1
              title: null
              description: <p>Company No. 1; Varrowmere Recycling Ltd. Dissolved in 1958.</p>
              context: "Board of Trade: Files of Dissolved Companies."
              coveringDates: 1951-1958
              heldBy: ["The National Archives, Kew"]
    says: ["Archive catalogue reference: BT 31/1/1 | Dated: 1951-1958 | Held by: The National Archives, Kew", Dissolved in 1958.]
    urls: ["https://discovery.nationalarchives.gov.uk/details/r/C101"]
empty:
  query: Varrowmere
  replies: [{path: /search/records, json: {records: [], count: 0, nextBatchMark: ""}}]
