searches:
  - query: Varrowmere Recycling
    replies:
      - path: /advancedsearch.php
        sent: {q: (Varrowmere Recycling), page: 1, output: json}
        json:
          response:
            numFound: 2
            docs:
              - {identifier: varrowmere75, title: Varrowmere annual report, mediatype: texts, year: 1975}
              - {identifier: varrowmere99, title: [The Varrowmere story], mediatype: texts}
      - path: /metadata/varrowmere75
        json:
          metadata: {identifier: varrowmere75, title: Varrowmere annual report, mediatype: texts, date: 1975-03, creator: Varrowmere Recycling}
          files: [{name: report.pdf}, {name: report 1975_djvu.txt}]
      - path: /metadata/varrowmere99
        json:
          metadata: {identifier: varrowmere99, title: The Varrowmere story, access-restricted-item: "true"}
          files: [{name: varrowmere99_djvu.txt}]
    count: 2
    says: ["Creator: Varrowmere Recycling | Dated: 1975-03"]
    reads: ["https://archive.org/download/varrowmere75/report%201975_djvu.txt"]
  - query: "Varrowmere) OR (*:*"
    options: {kind: movies, since: 1970, until: 1980}
    replies:
      - path: /advancedsearch.php
        sent: {q: "(Varrowmere) AND mediatype:movies AND date:[1970-01-01 TO 1980-12-31]"}
        json: {response: {numFound: 1, docs: [{identifier: yard, mediatype: movies, year: 1975, description: [<b>Silent</b> film.]}]}}
    says: ["yard | Internet Archive item of the type: movies | Dated: 1975", Silent film.]
  - query: Varrowmere
    options: {kind: audio}
    replies:
      - path: /advancedsearch.php
        sent: {q: "(Varrowmere) AND mediatype:audio"}
        json: {response: {numFound: 1, docs: [{identifier: talk, title: A talk, mediatype: audio}]}}
    says: ["type: audio"]
  - query: Varrowmere
    options: {kind: image}
    replies:
      - path: /advancedsearch.php
        sent: {q: "(Varrowmere) AND mediatype:image"}
        json: {response: {numFound: 1, docs: [{identifier: gate, title: The gate, mediatype: image}]}}
    says: ["type: image"]
empty:
  query: Varrowmere
  options: {kind: texts}
  replies: [{path: /advancedsearch.php, sent: {q: "(Varrowmere) AND mediatype:texts"}, json: {response: {numFound: 0, start: 0, docs: []}}}]
recorded:
  - query: nasa
    replies: [{path: /advancedsearch.php, file: iarchive/advancedsearch.json}]
    outcome: partial
    count: 10
    detail: the first 10 of 50
    says: ["Creator: NASA Ames Research Center | Dated: 1947", "Creator: NASA | Dated: 2010\n"]
  - query: nasa
    replies:
      - {path: /advancedsearch.php, json: {response: {numFound: 1, docs: [{identifier: nasa, mediatype: texts}]}}}
      - {path: /metadata/nasa, file: iarchive/metadata.json}
    says: ["NASA Images | Internet Archive item of the type: collection"]
