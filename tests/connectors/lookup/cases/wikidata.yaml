searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - {host: search, path: /w/api.php, sent: {search: Varrowmere Recycling Ltd}, json: {search: [], success: 1}}
      - host: search
        path: /w/api.php
        sent: {action: wbsearchentities, search: Varrowmere Recycling, language: en}
        json:
          success: 1
          search:
            - {id: Q900000001, label: Varrowmere Recycling, match: {type: label, language: en, text: Varrowmere Recycling}}
            - {id: Q900000002, label: Varrowmere Recyclingfest, match: {type: label, text: Varrowmere Recyclingfest}}
      - path: /sparql
        sent: {format: json}
        json:
          head: {vars: [item, itemLabel, itemDescription, statement, rank, propertyLabel, value, valueLabel]}
          results:
            bindings:
              - &chief
                item: {type: uri, value: "http://www.wikidata.org/entity/Q900000001"}
                itemLabel: {type: literal, value: Varrowmere Recycling}
                itemDescription: {type: literal, value: fictional waste company}
                statement: {type: uri, value: "http://www.wikidata.org/entity/statement/a"}
                rank: {type: uri, value: "http://wikiba.se/ontology#NormalRank"}
                propertyLabel: {type: literal, value: chief executive officer}
                value: {type: uri, value: "http://www.wikidata.org/entity/Q900000003"}
                valueLabel: {type: literal, value: Odile Marchbank}
                qualifierLabel: {type: literal, value: end time}
                detail: {type: literal, datatype: &time "http://www.w3.org/2001/XMLSchema#dateTime", value: "2021-06-01T00:00:00Z"}
                detailPrecision: {type: literal, value: "10"}
              - <<: *chief
                qualifierLabel: {type: literal, value: start time}
                detail: {type: literal, datatype: *time, value: "2015-01-01T00:00:00Z"}
                detailPrecision: {type: literal, value: "9"}
              - <<: *chief
                statement: {type: uri, value: "http://www.wikidata.org/entity/statement/b"}
                propertyLabel: {type: literal, value: total revenue}
                value: {type: literal, datatype: "http://www.w3.org/2001/XMLSchema#decimal", value: "12500000"}
                valueUnitLabel: {type: literal, value: pound sterling}
                qualifierLabel: {type: literal, value: point in time}
    says:
      - "Varrowmere Recycling (fictional waste company) | Chief executive officer: Odile Marchbank | Start time: 2015 | End time: 2021-06\n"
      - "Total revenue: 12,500,000 pound sterling | Point in time: 2021-06"
    never_says: [Recyclingfest, 01-01]
    urls: ["https://www.wikidata.org/wiki/Q900000001"]
  - query: &own "SELECT ?plant ?opened WHERE { ?plant wdt:P127 wd:Q900000001; wdt:P571 ?opened }"
    options: {sparql: true}
    replies:
      - path: /sparql
        sent: {query: *own}
        json:
          head: {vars: [plant, opened]}
          results:
            bindings:
              - opened: {type: literal, datatype: *time, value: "1999-01-01T00:00:00Z"}
                plant: {type: uri, value: "http://www.wikidata.org/entity/Q900000004"}
    says: ["plant: http://www.wikidata.org/entity/Q900000004 | opened: 1999-01-01T00:00:00Z"]
    detail: only to the year
empty:
  query: Varrowmere
  replies: [{host: search, path: /w/api.php, json: {searchinfo: {search: Varrowmere}, search: [], success: 1}}]
recorded:
  - query: &flickr 'SELECT ?item WHERE { ?item wdt:P3267 "1" }'
    options: {sparql: true}
    replies: [{path: /sparql, file: wikidata/sparql.json}]
    says: ["item: http://www.wikidata.org/entity/Q5981474"]
  - {query: *flickr, options: {sparql: true}, replies: [{path: /sparql, file: wikidata/sparql_empty.json}], outcome: empty, count: 0}
