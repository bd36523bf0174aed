searches:
  - query: Varrowmere Recycling
    options: {since: 1970, until: 1980}
    replies:
      - path: /search.json
        sent: {query: Varrowmere Recycling, cursor: "*", qf: "YEAR:[1970 TO 1980]"}
        json:
          success: true
          totalResults: 2
          nextCursor: AoE
          items:
            - id: /1/yard
              guid: https://www.europeana.eu/item/1/yard?utm_source=api
              type: IMAGE
              title: [Varrowmere Recycling yard]
              dcCreator: ["http://agents.example/1", Odile Marchbank]
              year: ["1975"]
              dataProvider: [Ketterlow Museum]
              edmIsShownAt: ["https://museum.example/1"]
      - {path: /search.json, sent: {cursor: AoE}, json: {success: true, totalResults: 2, items: [{id: /1/gate}]}}
    count: 2
    says: ["Creator: Odile Marchbank | Catalogued under the year: 1975 | Provided by: Ketterlow Museum"]
    urls: ["https://www.europeana.eu/item/1/yard"]
    reads: ["https://museum.example/1"]
empty:
  query: Varrowmere
  replies: [{path: /search.json, json: {success: true, itemsCount: 0, totalResults: 0, items: []}}]
recorded:
  - query: monasterio
    limit: 4
    replies: [{path: /search.json, file: europeana/search.json}]
    outcome: partial
    count: 4
    says: ["Provided by: Biblioteca Digital de Castilla y León", "Sello en seco"]
    never_says: [test_key, hispana.mcu.es]
