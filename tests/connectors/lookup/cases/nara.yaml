searches:
  - query: Varrowmere Recycling
    options: {since: 1940}
    replies:
      - path: /records/search
        sent: {q: Varrowmere Recycling, page: 1, limit: 10, startDate: "1940-01-01", endDate: "2100-12-31"}
        json:
          body:
            hits:
              total: {value: 1, relation: eq}
              hits:
                - _source:
                    record:
                      naId: 101
                      title: Letter on scrap from Varrowmere Recycling
                      generalRecordsTypes: [Textual Records]
                      productionDates: [{year: 1942, month: 3, logicalDate: "1942-03-01"}]
                      accessRestriction: {status: Unrestricted}
                      ancestors: [{naId: 1, title: Records of a Salvage Board}]
                      digitalObjects: [{objectId: "1"}, {objectId: "2"}]
      - path: /extractedText/101
        json: {naId: "101", total: 2, digitalObjects: [{objectId: "1", extractedText: We can supply 40 tons.}, {objectId: "2", extractedText: null}]}
    says: ["Produced: 1942-03 | Access: Unrestricted", "Filed in: Records of a Salvage Board", We can supply 40 tons.]
    urls: ["https://catalog.archives.gov/id/101"]
empty:
  query: Varrowmere
  replies: [{path: /records/search, json: {body: {hits: {total: {value: 0, relation: eq}, hits: []}}}}]
recorded:
  - query: civil war
    limit: 2
    replies: [{path: /records/search, file: nara/search.json}]
    outcome: partial
    count: 2
    says: ["Produced: 1864 |", "Records from: ca. 1860 | Records to: ca. 1865", Index map filed under G211.]
  - query: civil war
    replies:
      - path: /records/search
        json: {body: {hits: {total: {value: 1}, hits: [{_source: {record: {naId: 524970, title: A scan, generalRecordsTypes: [Textual Records], digitalObjects: [{}]}}}]}}}
      - {path: /extractedText/524970, file: nara/extracted_text.json}
    says: [modiul]
