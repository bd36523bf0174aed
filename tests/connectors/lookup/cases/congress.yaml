searches:
  - query: battery recycling
    replies:
      - host: govinfo
        method: POST
        path: /search
        body_has: ['collection:BILLS \"battery\" \"recycling\"']
        json:
          count: 2
          offsetMark: AoE
          results:
            - {title: Varrowmere Battery Act, packageId: BILLS-119hr9901enr, dateIssued: "2025-09-02", collectionCode: BILLS}
            - {title: Varrowmere Battery Act, packageId: BILLS-119hr9901ih, dateIssued: "2025-02-03", collectionCode: BILLS}
      - path: /bill/119/hr/9901
        sent: {format: json}
        json:
          bill:
            congress: 119
            type: HR
            number: "9901"
            title: Varrowmere Battery Act
            introducedDate: "2025-02-03"
            sponsors: [{fullName: "Rep. Fenwray, Orla [I-OH-10]"}]
            latestAction: {actionDate: "2025-09-09", text: Signed by President.}
            laws: [{type: Public Law, number: 119-990}]
    says: ["H.R. 9901 (119th Congress): Varrowmere Battery Act | Introduced: 2025-02-03", "Became law as: Public Law 119-990"]
    urls: ["https://www.congress.gov/bill/119th-congress/house-bill/9901"]
    reads: ["https://www.govinfo.gov/content/pkg/BILLS-119hr9901enr/html/BILLS-119hr9901enr.htm"]
  - query: '"Varrowmere Recycling" OR collection:FR'
    options: {kind: hearings, congress: 119, since: "2025-01-01"}
    replies:
      - host: govinfo
        method: POST
        path: /search
        body_has: ['collection:CHRG congress:119 publishdate:range(2025-01-01,) \"Varrowmere Recycling\" \"OR\" \"collection:FR\"']
        json: {count: 1, results: [{title: Fires at Recycling Plants, packageId: CHRG-119hhrg99001, dateIssued: "2025-04-01", collectionCode: CHRG}]}
    says: ["Congressional hearing: CHRG-119hhrg99001 | Dated: 2025-04-01"]
    never_says: [Varrowmere]
  - query: Varrowmere
    options: {kind: record}
    replies:
      - host: govinfo
        method: POST
        path: /search
        body_has: ["collection:CREC"]
        json: {count: 1, results: [{title: BATTERY SAFETY, packageId: CREC-2025-04-02, granuleId: CREC-2025-04-02-pt1-PgH9901, collectionCode: CREC}]}
    reads: ["https://www.govinfo.gov/content/pkg/CREC-2025-04-02/html/CREC-2025-04-02-pt1-PgH9901.htm"]
  - query: Orla Fenwray
    options: {kind: members}
    replies:
      - path: /member
        sent: {offset: 0}
        json: {pagination: {count: 2, next: "https://api.congress.gov/v3/member?offset=1"}, members: [{bioguideId: M999001, name: "Marsh, Quillon"}]}
      - path: /member
        sent: {offset: 1}
        json:
          pagination: {count: 2}
          members: [{bioguideId: F999001, name: "Fenwray, Orla M.", state: Ohio, terms: {item: [{chamber: Senate, startYear: 2019}]}}]
    says: ["Fenwray, Orla M. | Served in the US Congress, in the: Senate | From: 2019"]
    never_says: [Marsh]
  - query: House Committee on Recycling
    options: {kind: committees, congress: 119}
    replies:
      - path: /committee/119
        json:
          pagination: {count: 2}
          committees:
            - {systemCode: hszz00, name: Recycling Committee, chamber: House, subcommittees: [{name: Batteries Subcommittee}]}
            - {systemCode: sszz00, name: Recycling Committee, chamber: Senate}
    says: ["House Recycling Committee | Present or former subcommittees: Batteries Subcommittee"]
empty:
  query: Varrowmere
  replies: [{host: govinfo, method: POST, path: /search, json: {count: 0, results: []}}]
recorded:
  - query: H.R. 21
    options: {congress: 117}
    replies:
      - host: govinfo  # written, as no search of bills was recorded
        method: POST
        path: /search
        body_has: ["congress:117 billtype:hr docnumber:21"]
        json: {count: 1, results: [{title: FedRAMP Authorization Act, packageId: BILLS-117hr21rfs}]}
      - {path: /bill/117/hr/21, file: congress/bill_detail.json}
    says: ["H.R. 21 (117th Congress): FedRAMP Authorization Act", "Sponsor: Rep. Connolly, Gerald E."]
  - query: budget  # the real search is of another collection, in the same shape
    options: {kind: hearings}
    limit: 4
    replies: [{host: govinfo, method: POST, path: /search, file: congress/govinfo_search.json}]
    outcome: partial
    count: 4
    says: ["Mid-Session Review | US government publication: BUDGET-2024-MSR | Dated: 2023-07-27"]
