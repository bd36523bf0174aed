searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - path: /search/companies
        sent: {q: Varrowmere Recycling Ltd}
        json:
          total_results: 2
          items:
            - &hit {title: VARROWMERE RECYCLING LIMITED, company_number: "09999901", company_status: active, snippet: ""}
            - {title: VARROWMERE CYCLES LTD, company_number: "09999977", company_status: active}
      - path: /company/09999901
        json:
          company_name: VARROWMERE RECYCLING LIMITED
          company_number: "09999901"
          company_status: active
          company_status_detail: active-proposal-to-strike-off
          date_of_creation: "2016-02-11"
          previous_company_names: [{name: TOLLAN SCRAP LTD, effective_from: "2016-02-11", ceased_on: "2018-05-01"}]
          accounts: {overdue: true}
          has_charges: false
          links: {officers: /company/09999901/officers}
      - path: /company/09999901/persons-with-significant-control
        json:
          total_results: 4
          items:
            - kind: individual-person-with-significant-control
              name: Ms Orla Fenwray
              name_elements: {title: Ms, forename: Orla, surname: Fenwray}
              date_of_birth: {year: 1968, month: 4}
              natures_of_control: [voting-rights-50-to-75-percent, ownership-of-shares-25-to-50-percent, right-to-appoint-and-remove-directors]
            - kind: individual-person-with-significant-control
              name: Ivo Brandreth
              natures_of_control: [ownership-of-shares-25-to-50-percent-as-trust]
            - kind: corporate-entity-person-with-significant-control
              name: Harbrook Capital Ltd
              identification: {registration_number: "9999902", country_registered: England}
              natures_of_control: [ownership-of-shares-75-to-100-percent]
              ceased_on: "2020-01-31"
            - {kind: super-secure-person-with-significant-control, description: super-secure-persons-with-significant-control}
      - {path: /company/09999901/persons-with-significant-control-statements, status: 404, json: {}}
      - path: /company/09999901/officers
        sent: {start_index: 0}
        json:
          total_results: 2
          items: [{name: "FENWRAY, Orla, Dr", officer_role: director, appointed_on: "2016-02-11", date_of_birth: {year: 1968, month: 4}}]
      - path: /company/09999901/officers
        sent: {start_index: 1}
        json:
          total_results: 2
          items: [{name: "MARSH, Quillon", officer_role: secretary, resigned_on: "2021-06-30"}]
      - path: /company/09999901/charges
        json: {total_count: 1, items: [{status: outstanding, created_on: "2019-03-01", persons_entitled: [{name: Dunmarrow Bank Plc}]}]}
    count: 5
    says:
      - "(company number 09999901) | Former name: TOLLAN SCRAP LTD | From: 2016-02-11 | Until: 2018-05-01"
      - "Status: active, proposal to strike off"
      - "Overdue filings: accounts"
      - "| Person with significant control: Orla Fenwray | Shares: 25% to 50% | Voting rights: 50% to 75% | Other control: right to appoint"
      - "Ivo Brandreth | Other control: ownership of shares 25% to 50% through a trust"
      - "Former entity with significant control: Harbrook Capital Ltd | Shares: 75% to 100% | Until: 2020-01-31 | Company number: 9999902"
      - "who controls it are protected"
      - "| Officer: Orla FENWRAY | Role: director | From: 2016-02-11 | Born: 1968-04"
      - "Former officer: Quillon MARSH"
      - "Lender: Dunmarrow Bank Plc"
    never_says: [CYCLES]
  - query: Varrowmere Recycling
    replies:
      - path: /search/companies
        json: {total_results: 2, items: [*hit, {title: KESTLE WASTE LTD, company_number: SC999903, snippet: "VARROWMERE RECYCLING "}]}
    count: 2
    says: ["One company that may be meant: KESTLE WASTE LTD (company number SC999903) | Former name: VARROWMERE RECYCLING"]
  - query: sc 99904
    replies:
      - path: /company/SC099904
        json: {company_name: KESTLE GROUP PLC, company_number: SC099904, links: {exemptions: /company/SC099904/exemptions}}
      - {path: /company/SC099904/persons-with-significant-control, status: 404, json: {}}
      - path: /company/SC099904/persons-with-significant-control-statements
        json:
          total_results: 2
          items: [{statement: psc-exists-but-not-identified}, {statement: psc-details-not-confirmed, ceased_on: "2019-01-01"}]
      - path: /company/SC099904/exemptions
        json:
          exemptions:
            psc_exempt_as_trading_on_regulated_market:
              {exemption_type: psc-exempt-as-trading-on-regulated-market, items: [{exempt_from: "2017-06-01"}]}
      - {path: /company/SC099904/officers, json: {total_results: 0, items: []}}
      - {path: /company/SC099904/charges, json: {total_count: 0, items: []}}
    count: 3
    says: [person with significant control exists but not identified, "who controls it: as trading on regulated market"]
    never_says: [not confirmed]
empty:
  query: Varrowmere
  replies: [{path: /search/companies, json: {total_results: 0, items: []}}]
# The real lists are of several companies, and were cut short with their totals left as they were.
recorded:
  - query: You Ltd
    options: {kind: candidates}
    replies: [{path: /search/companies, file: companies_house/search_companies.json}]
    says: ["Registered name: YOU LIMITED | Company number: 04475590"]
  - query: "445790"
    replies:
      - {path: /company/00445790, file: companies_house/profile.json}
      - {path: /company/00445790/persons-with-significant-control, file: companies_house/psc_corporate.json}
      - {path: /company/00445790/persons-with-significant-control-statements, status: 404, json: {}}
      - {path: /company/00445790/exemptions, json: {exemptions: {}}}
      - {path: /company/00445790/officers, sent: {start_index: 0}, file: companies_house/officers.json}
      - {path: /company/00445790/officers, json: {total_results: 2, items: []}}
      - {path: /company/00445790/charges, file: companies_house/charges.json}
    count: 4
    says:
      - "TESCO PLC (company number 00445790) | Former name: TESCO STORES (HOLDINGS) LIMITED"
      - "Entity with significant control: Alphabet, Inc. | Shares: 75% to 100%"
      - "Company number: 5786925 | Jurisdiction: Delaware"
      - "Officer: Melissa BETHELL | Role: director | From: 2018-09-24 | Born: 1974-09"
      - "Mortgage or other security: outstanding | Created: 2015-12-18"
  - query: "04053514"
    replies:
      - {path: /company/04053514, json: {company_name: A CHARITY, company_number: "04053514", has_insolvency_history: true}}
      - {path: /company/04053514/persons-with-significant-control, sent: {start_index: 0}, file: companies_house/psc_individual.json}
      - {path: /company/04053514/persons-with-significant-control, json: {total_results: 2}}
      - {path: /company/04053514/persons-with-significant-control-statements, status: 404, json: {}}
      - {path: /company/04053514/officers, json: {total_results: 0}}
      - {path: /company/04053514/insolvency, file: companies_house/insolvency.json}
      - {path: /company/04053514/charges, json: {total_count: 0}}
    count: 3
    says:
      - "Former person with significant control: Peter Sunderland | Other control: significant influence or control"
      - "Insolvency case: compulsory liquidation | Petitioned on: 2018-01-15"
