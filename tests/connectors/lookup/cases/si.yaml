searches:
  - query: Varrowmere Recycling
    replies:
      - path: /search
        sent: {q: Varrowmere AND Recycling, start: 0}
        json:
          status: 200
          response:
            rowCount: 2
            rows:
              - title: Can crusher
                url: edanmdm:nmah_1
                content:
                  descriptiveNonRepeating: {record_link: "https://museum.example/object/1"}
                  freetext:
                    name: [{label: maker, content: Varrowmere Recycling}]
                    date: [{label: date made, content: ca 1975}]
                    creditLine: [{label: Credit Line, content: Gift of Odile Marchbank}]
                    notes: [{label: Description, content: It is worked by hand.}]
      - path: /search
        sent: {start: 1}
        json: {response: {rowCount: 2, rows: [{title: Badge, url: "edanmdm:nmah_2", content: {descriptiveNonRepeating: {}}}]}}
    count: 2
    says: ["Can crusher | maker: Varrowmere Recycling | date made: ca 1975", "Credit Line: Gift of Odile Marchbank", worked by hand]
    urls: ["https://museum.example/object/1#edanmdm:nmah_1", "https://collections.si.edu/search/detail/edanmdm:nmah_2"]
empty:
  query: Varrowmere
  replies: [{path: /search, json: {status: 200, responseCode: 1, response: {rows: [], rowCount: 0}}}]
recorded:
  - query: elephant
    limit: 1
    replies: [{path: /search, file: si/search.json}]
    outcome: partial
    detail: the first 1 of 734
    says: ["Creator: Gruber, Martin A", "Date: 1919; C. 1920-1924"]
    urls: ["https://collections.si.edu/search/detail/edanmdm:siris_arc_291918"]
