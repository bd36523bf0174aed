searches:
  - query: lithium-ion fires Varrowmere
    options: {since: "2024-01-01"}
    replies:
      - path: /paper/search
        sent: {query: lithium ion fires Varrowmere, publicationDateOrYear: "2024-01-01:", offset: 0}
        json:
          total: 2
          next: 1
          data:
            - url: https://www.semanticscholar.org/paper/a1
              title: Battery fires at Varrowmere Recycling
              abstract: We count 14 fires.
              venue: Waste Letters
              year: 2025
              authors: [{name: Odile Ketterlow}]
              openAccessPdf: {url: "https://journal.example/1.pdf"}
      - path: /paper/search
        sent: {offset: 1}
        json:
          total: 2
          data:
            - {url: "https://www.semanticscholar.org/paper/b2", title: Sorting cells, externalIds: {ArXiv: "2501.00001"}, openAccessPdf: {url: ""}}
    count: 2
    says: ["Scholarly paper by: Odile Ketterlow | Published in: Waste Letters | Year: 2025", We count 14 fires.]
    reads: ["https://journal.example/1.pdf", "https://arxiv.org/pdf/2501.00001"]
empty:
  query: Varrowmere
  replies: [{path: /paper/search, json: {total: 0, offset: 0}}]
recorded:
  - query: attention mechanism
    limit: 3
    replies: [{path: /paper/search, file: semantic_scholar/search.json}]
    outcome: partial
    count: 3
    says: ["Published in: Information Fusion | Year: 2024"]
    reads: ["https://arxiv.org/pdf/2406.10581"]
  - {query: Varrowmere, replies: [{path: /paper/search, file: semantic_scholar/empty.json}], outcome: empty, count: 0}
