searches:
  - query: Varrowmere Recycling Ltd UK e-waste
    replies:
      - path: /doc/doc
        sent: {query: '"Varrowmere Recycling" "e-waste" sourcelang:english', timespan: 90d, maxrecords: 11}
        json: &one {articles: [{url: "https://paper.example/fire", title: "Varrowmere fire , again", seendate: 20260121T083000Z}]}
    reads: ["https://paper.example/fire"]
    detail: cannot search for UK
  - query: Varrowmere
    options: {since: "2019-01-01", language: any}
    replies: [{path: /doc/doc, sent: {query: Varrowmere, timespan: 90d}, json: *one}]
    reads: ["https://paper.example/fire"]
    outcome: partial
    detail: Only the last 90 days
empty:
  query: Varrowmere
  replies:
    - {path: /doc/doc, sent: {query: "Varrowmere sourcelang:english"}, json: {}}
    - {path: /doc/doc, sent: {query: government}, json: *one}
recorded:
  - query: India trade
    limit: 20
    options: {language: any}
    replies: [{path: /doc/doc, file: gdelt/artlist.json}]
    count: 14
    reads: ["https://www.etoday.co.kr/news/view/2548228"]
