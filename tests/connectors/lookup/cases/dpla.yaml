searches:
  - query: Varrowmere Recycling
    options: {since: 1970}
    replies:
      - path: /items
        sent: {q: Varrowmere Recycling, page: 1, sourceResource.date.after: "1970-01-01"}
        json:
          count: 1
          docs:
            - id: ab12
              isShownAt: https://archive.example/item/1
              dataProvider: {name: Ketterlow Public Library}
              sourceResource:
                title: [Varrowmere Recycling yard]
                description: [Workers sort cans.]
                date: [{displayDate: circa 1975}]
                type: [image]
    says: ["Dated: circa 1975 | Held by: Ketterlow Public Library", Workers sort cans.]
    urls: ["https://dp.la/item/ab12"]
    reads: ["https://archive.example/item/1"]
empty:
  query: Varrowmere
  replies: [{path: /items, json: {count: 0, start: 1, limit: 10, docs: [], facets: []}}]
recorded:
  - query: covered bridge
    limit: 1
    replies: [{path: /items, file: dpla/search.json}]
    outcome: partial
    detail: the first 1 of 2,757
    says: ["Dated: 2018-07-17 | Held by: Oregon State Archives"]
