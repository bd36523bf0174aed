searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - path: /lei-records
        sent: {"filter[entity.legalName]": Varrowmere Recycling}
        json: &found
          meta: {pagination: {total: 1}}
          data:
            - &company
              attributes:
                lei: 9999000VARROWMERE063
                entity:
                  legalName: {name: VARROWMERE RECYCLING LIMITED}
                  otherNames: [{name: TOLLAN SCRAP LTD, type: PREVIOUS_LEGAL_NAME}]
                  registeredAt: {id: RA000585}
                  registeredAs: "09999901"
                  jurisdiction: GB
                  status: ACTIVE
                registration: {status: LAPSED}
              relationships:
                direct-parent: {links: {reporting-exception: "https://api.gleif.org/"}}
      - {path: /lei-records, sent: {"filter[fulltext]": Varrowmere Recycling}, json: *found}
      - &exception
        path: /lei-records/9999000VARROWMERE063/direct-parent-reporting-exception
        json: {data: {attributes: {reason: NATURAL_PERSONS}}}
    count: 2
    says:
      - "| Company number: 09999901 | Register: Companies House | Jurisdiction: GB | Status: active"
      - "Former name: TOLLAN SCRAP LTD"
      - "not renewed"
      - "Reason for reporting no parent: it is controlled by people"
  - query: 9999000kestlewaste12
    replies:
      - path: /lei-records/9999000KESTLEWASTE12
        json:
          data:
            attributes: {lei: 9999000KESTLEWASTE12, entity: {legalName: {name: Kestle Waste B.V.}, jurisdiction: NL}}
            relationships: {direct-parent: {links: {lei-record: "https://api.gleif.org/"}}}
      - {path: /lei-records/9999000KESTLEWASTE12/direct-parent, json: {data: *company}}
    count: 2
    says: ["Kestle Waste B.V. (LEI 9999000KESTLEWASTE12) | Direct parent, which consolidates its accounts: VARROWMERE"]
  - query: "09999901"
    options: {kind: number}
    replies: [{path: /lei-records, sent: {"filter[entity.registeredAs]": "09999901"}, json: *found}]
    says: ["One company that may be meant: VARROWMERE RECYCLING LIMITED"]
empty:
  query: Varrowmere
  replies: [{path: /lei-records, json: {meta: {pagination: {total: 0}}, data: []}}]
recorded:
  - query: 5493001KJTIIGC8Y1R12
    replies:
      - {path: /lei-records/5493001KJTIIGC8Y1R12, file: gleif/record.json}
      - {path: /lei-records/5493001KJTIIGC8Y1R12/direct-parent, file: gleif/direct_parent.json}
      - {path: /lei-records/5493001KJTIIGC8Y1R12/ultimate-parent, file: gleif/ultimate_parent.json}
    count: 3
    says:
      - "Company number: 4348344 | Jurisdiction: US-DE | Incorporated: 2007-06-05 | Status: active"
      - "Ultimate parent, which consolidates its accounts: Bloomberg Inc. | LEI: 549300RMUDWPHCUQNE66"
  - query: 9999000VARROWMERE063
    replies:
      - {path: /lei-records/9999000VARROWMERE063, json: {data: *company}}
      - {path: /lei-records/9999000VARROWMERE063/direct-parent-reporting-exception, file: gleif/reporting_exception.json}
    count: 2
    says: [no company that controls it consolidates its accounts]
  - query: LoveFilm Ltd
    options: {kind: candidates}
    replies: [{path: /lei-records, file: gleif/list.json}]
    outcome: partial
    detail: 3 of 12
    says: ["Registered name: Amazon Digital UK Limited", "Register: Companies House", "Former name: LOVEFILM LIMITED"]
  - query: Nobody Ltd
    replies: [{path: /lei-records, file: gleif/list_empty.json}]
    outcome: empty
    count: 0
