searches:
  - query: Orla Fenwray
    options: {born: 1968-04}
    replies:
      - method: POST
        path: /match/default
        body_has: [LegalEntity, Orla Fenwray]
        json:
          limit: 50
          responses:
            party:
              status: 200
              total: {value: 3, relation: eq}
              results:
                - id: NK-fic1
                  caption: Орла Фенрей
                  schema: Person
                  properties: {name: [Орла Фенрей, Orla Fenwray], topics: [sanction, role.pep], birthDate: ["1968-04-23"], programId: [FI-1]}
                  datasets: [fi_sanctions]
                  score: 1.0
                - id: NK-fic2
                  caption: Orla Fenwray
                  schema: Person
                  properties: {name: [Orla Fenwray], topics: [sanction], birthDate: ["1991"]}
                  datasets: [fi_sanctions]
                  score: 1.0
                - id: NK-fic3
                  caption: Orla FENWRAY
                  schema: Person
                  properties: {name: [Orla FENWRAY], topics: [sanction.linked]}
                  datasets: [fi_parliament]
                  score: 1.0
    count: 3
    says:
      - "Орла Фенрей | Also known as: Orla Fenwray | According to OpenSanctions, on: a sanctions list | Programmes: FI-1"
      - "Namesake with another date of birth, set aside: Orla Fenwray | Born: 1991"
      - "A lead only, not a finding: Orla FENWRAY | Topics: linked to a listed party"
    detail: "The date of birth agrees"
    urls: ["https://www.opensanctions.org/entities/NK-fic1/"]
empty:
  query: Harbrook Haulage LLC
  replies:
    - {method: POST, path: /match/default, json: {limit: 50, responses: {party: {status: 200, results: [], total: {value: 0, relation: eq}}}}}
