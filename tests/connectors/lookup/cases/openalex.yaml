searches:
  - query: fires at Varrowmere Recycling?
    options: {since: "2024-01-01"}
    replies:
      - path: /works
        sent: {search: fires Varrowmere Recycling, filter: "from_publication_date:2024-01-01", page: 1}
        json:
          meta: {count: 2}
          results:
            - id: https://openalex.org/W1
              title: Battery fires at <i>Varrowmere</i> Recycling
              type: article
              is_retracted: false
              publication_year: 2025
              publication_date: "2025-01-01"
              authorships: [{author: {display_name: Odile Ketterlow}, institutions: [{display_name: Ostrevane College}]}]
              funders: [{display_name: Varrowmere Recycling Ltd}]
              primary_location: {source: {display_name: Waste Letters}}
              best_oa_location: {pdf_url: "https://journal.example/1.pdf"}
              abstract_inverted_index: {Fires: [0], bred: [1, 3], and: [2], spread.: [5], then: [4]}
            - id: https://openalex.org/W2
              title: Batteries never burn
              is_retracted: true
              best_oa_location: {pdf_url: "https://journal.example/2.pdf"}
              abstract_inverted_index: {Harmless.: [0]}
    count: 2
    says:
      - "Authors: Odile Ketterlow | Published in: Waste Letters | Year: 2025"
      - "Battery fires at Varrowmere Recycling | Research funded by: Varrowmere Recycling Ltd"
      - Fires bred and bred then spread.
      - "Retracted: Batteries never burn | Retracted: yes"
    never_says: [Harmless, "2025-01-01"]
    reads: ["https://journal.example/1.pdf"]
empty:
  query: Varrowmere
  replies: [{path: /works, json: {meta: {count: 0}, results: []}}]
recorded:
  - query: attention mechanism
    limit: 3
    replies: [{path: /works, file: openalex/works_search.json}]
    outcome: partial
    count: 3
    says: ["Published in: Neurocomputing | Year: 2021", "funded by: National Natural Science", Humans can naturally]
    urls: ["https://openalex.org/W3146366485"]
