searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - method: POST
        status: 201
        body_has: [officer, intermediary]
        json:
          q0: {result: [{id: "9901", name: Quillon Recycling Ltd, description: Officer node extracted from the Panama Papers data., score: 90.0}]}
          q1:
            result:
              - {id: "9903", name: VARROWMERE RECYCLING (BVI) INC., description: Entity node extracted from the Pandora Papers data., score: 71.5}
              - {id: "9902", name: VARROWMERE RECYCLING LIMITED, description: Entity node extracted from the Panama Papers data., score: 88.0}
          q2: {result: []}
          q3: {result: []}
    count: 2
    says:
      - "A lead only, not a finding: VARROWMERE RECYCLING LIMITED | In the Offshore Leaks Database as: Entity node"
      - "Similar name only, not the name asked for: VARROWMERE RECYCLING (BVI) INC."
      - no sign of wrongdoing
    never_says: [Quillon]
    detail: Open Database License
empty:
  query: Harbrook "Haulage +
  replies:
    - method: POST
      body_has: ["%22Harbrook+Haulage%22"]
      json: {q0: {result: []}, q1: {result: []}, q2: {result: []}, q3: {result: []}}
