searches:
  - query: Varrowmere Recycling
    options: {until: 1930}
    replies:
      - path: /search.json
        sent: {q: "Varrowmere Recycling first_publish_year:[1000 TO 1930]", page: 1}
        json:
          numFound: 2
          docs:
            - {key: /works/OL1W, title: Varrowmere, subtitle: a history, author_name: [Odile Marchbank], first_publish_year: 1921, ebook_access: public, ia: [varrowmere21]}
            - {key: /works/OL2W, title: Rags to riches, ebook_access: borrowable, ia: [rags]}
      - host: archive
        path: /metadata/varrowmere21
        json: {metadata: {identifier: varrowmere21}, files: [{name: varrowmere21_djvu.txt}]}
    count: 2
    says: ["Varrowmere: a history | Book by: Odile Marchbank | Earliest edition in Open Library: 1921"]
    urls: ["https://openlibrary.org/works/OL1W"]
    reads: ["https://archive.org/download/varrowmere21/varrowmere21_djvu.txt"]
empty:
  query: Varrowmere
  replies: [{path: /search.json, json: {numFound: 0, start: 0, docs: []}}]
recorded:
  - query: This Is How You Lose the Time War
    replies: [{path: /search.json, file: openlibrary/search.json}]
    count: 2
    says: ["Book by: Amal El-Mohtar; Max Gladstone | Earliest edition in Open Library: 2019"]
