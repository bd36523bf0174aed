searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - path: /search/
        sent: {q: '"Varrowmere Recycling"', type: r}
        json:
          count: 1
          next: null
          results:
            - caseName: Harbrook Haulage LLC v. Varrowmere Recycling Ltd
              court: District Court, S.D. Ohio
              docketNumber: 3:24-cv-09901
              docket_absolute_url: /docket/99000001/harbrook-haulage-llc-v-varrowmere-recycling-ltd/
              dateFiled: "2024-05-02"
              dateTerminated: null
              suitNature: "190 Contract: Other"
              party: [Varrowmere Recycling Ltd, Harbrook Haulage LLC]
              recap_documents:
                - {description: COMPLAINT against Varrowmere Recycling Ltd, entry_date_filed: "2024-05-02", snippet: cut short}
      - {path: /search/, sent: {type: o}, json: &none {count: 0, next: null, results: []}}
    says: ["Court case filed: 2024-05-02", "Party to the court case: Varrowmere Recycling Ltd", "Entry: COMPLAINT"]
    never_says: [cut short]
  - query: Varrowmere Recycling Ltd
    options: {kind: dockets, courts: "OHSD, ohnd", since: "2024-01-01"}
    replies:
      - path: /search/
        sent: {cursor: "cz0y="}
        json:
          count: 2
          next: null
          results: [{caseName: "", court: &court "District Court, N.D. Ohio", docketNumber: 1:24-mc-2, docket_absolute_url: /docket/3/x/, dateFiled: null}]
      - path: /search/
        sent: {type: r, court: ohsd ohnd, filed_after: "2024-01-01"}
        json:
          count: 2
          next: https://www.courtlistener.com/api/rest/v4/search/?cursor=cz0y%3D&type=r
          results:
            - caseName: Marsh v. Tollan
              court: *court
              docket_absolute_url: /docket/2/marsh-v-tollan/
              dateFiled: "2024-06-03"
              party: [Quillon Marsh]
              recap_documents: [{snippet: Varrowmere Recycling, filepath_local: recap/gov.uscourts.ohnd.2.1.0.pdf}]
    count: 2
    says: ["Party to the court case: Quillon Marsh", "Case 1:24-mc-2"]
    never_says: [Varrowmere]
    reads: ["https://storage.courtlistener.com/recap/gov.uscourts.ohnd.2.1.0.pdf"]
  - query: Varrowmere Recycling Ltd
    options: {kind: opinions}
    replies:
      - path: /search/
        sent: {type: o, stat_Published: "on", stat_Unpublished: "on"}
        json:
          count: 1
          next: null
          results:
            - caseName: State v. Varrowmere Recycling Ltd
              court: Ohio Court of Appeals
              absolute_url: /opinion/99000002/state-v-varrowmere-recycling-ltd/
              dateFiled: "2023-09-12"
              citation: [2023 Ohio 99001]
              opinions: [{id: 77, type: dissent, snippet: cut short}]
      - {path: /opinions/77/, json: {html_with_citations: "<p>I would vacate the <em>fine</em>.</p>", plain_text: ""}}
    says: ["Ltd (dissent)", "Court opinion filed: 2023-09-12", I would vacate the fine.]
    never_says: [cut short]
  - query: Varrowmere Recycling Ltd
    options: {kind: oral_arguments, since: "2023-01-01"}
    replies:
      - path: /search/
        sent: {type: oa, argued_after: "2023-01-01"}
        json:
          count: 1
          next: null
          results:
            - {caseName: Varrowmere Recycling Ltd v. EPA, court: Sixth Circuit, absolute_url: /audio/9/v/, dateArgued: "2023-04-18"}
    says: ["Oral argument heard: 2023-04-18 | Court: Sixth Circuit"]
empty:
  query: Varrowmere
  replies: [{path: /search/, sent: {type: r}, json: *none}, {path: /search/, sent: {type: o}, json: *none}]
