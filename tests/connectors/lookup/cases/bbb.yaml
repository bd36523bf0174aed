searches:
  - query: Varrowmere Recycling
    replies:
      - path: /search
        sent: {find_text: Varrowmere Recycling, page: 1}
        json:
          totalResults: 2
          totalPages: 1
          results:
            - {businessName: Ketterlow Haulage, reportUrl: /us/oh/k, rating: A+, bbbMember: true}
            - {businessName: <em>Varrowmere</em> Recycling, reportUrl: /us/oh/v, rating: "", bbbMember: false, city: Dayton}
    says: ["Varrowmere Recycling | Better Business Bureau rating: not rated | BBB accredited: no"]
    never_says: [Ketterlow]
    urls: ["https://www.bbb.org/us/oh/v"]
empty:
  query: Varrowmere
  options: {location: "Dayton, OH"}
  replies: [{path: /search, sent: {find_loc: "Dayton, OH"}, json: {totalResults: 0, totalPages: 0, results: []}}]
recorded:
  - query: 1849 Bar and Grill
    limit: 1
    replies: [{path: /search, file: bbb/search.json}]
    outcome: partial
    says: ["rating: not rated", "183 Bleecker Street"]
  - {query: Varrowmere, replies: [{path: /search, file: bbb/search_empty.json}], outcome: partial, count: 0}
