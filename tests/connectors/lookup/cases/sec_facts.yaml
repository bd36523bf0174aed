searches:
  - query: Varrowmere Recycling Corporation
    options: {kind: figures}
    replies:
      - &filers
        host: www
        path: /files/company_tickers.json
        json:
          "0": {cik_str: 9999901, ticker: VRWM, title: VARROWMERE RECYCLING CORP /DE/}
          "1": {cik_str: 9999901, ticker: VRWM-P, title: VARROWMERE RECYCLING CORP /DE/}
          "2": {cik_str: 9999902, ticker: VRH, title: Varrowmere Recycling Holdings Corp}
          "3": {cik_str: 9999903, ticker: KET, title: KETTERLOW CO}
          "4": {cik_str: 9999904, ticker: HBN, title: HARBROOK BANCORP /NC/}
          "5": {cik_str: 9999905, ticker: HBP, title: HARBROOK BANCORP /PR/}
          "6": {cik_str: 9999906, ticker: JQM, title: J Q Marsh Inc}
      - &facts
        path: /api/xbrl/companyfacts/CIK0009999901.json
        json:
          cik: 9999901
          entityName: Varrowmere Recycling Corp
          facts:
            us-gaap:
              SalesRevenueNet:
                units:
                  USD:
                    - {start: "2021-01-01", end: "2021-12-31", val: 70100000, accn: a21, fy: 2021, form: 10-K, filed: "2022-03-01"}
              Revenues:
                units:
                  USD:
                    - {start: "2021-01-01", end: "2021-12-31", val: 71500000, accn: a22, fy: 2022, form: 10-K, filed: "2023-03-01"}
                    - {start: "2022-01-01", end: "2022-12-31", val: 90000000, accn: a22, fy: 2022, form: 10-K, filed: "2023-03-01"}
                    - {start: "2022-10-01", end: "2022-12-31", val: 22222000, accn: a22, fy: 2022, form: 10-K, filed: "2023-03-01"}
                    - {start: "2022-01-01", end: "2022-12-31", val: 84250000, accn: b22, fy: 2022, form: 10-K/A, filed: "2023-08-15"}
                    - {start: "2022-07-01", end: "2023-06-30", val: 33333000, accn: q23, fy: 2023, form: 10-Q, filed: "2023-08-20"}
                    - {start: "2022-01-01", end: "2022-12-31", val: 84250000, accn: a23, fy: 2023, form: 10-K, filed: "2024-03-01"}
                    - {start: "2023-01-01", end: "2023-12-31", val: 101100000, accn: a23, fy: 2023, form: 10-K, filed: "2024-03-01"}
              RevenueFromContractWithCustomerExcludingAssessedTax:
                units:
                  USD: [{start: "2023-01-01", end: "2023-12-31", val: 44444000, accn: a23, form: 10-K, filed: "2024-03-01"}]
              NetIncomeLoss:
                units:
                  USD:
                    - {start: "2023-01-01", end: "2023-12-31", val: -2500000, accn: a23, form: 10-K, filed: "2024-03-01"}
                    - {start: "2023-01-01", end: "2023-12-31", val: -2500, accn: p24, form: DEF 14A, filed: "2024-04-01"}
              EarningsPerShareDiluted:
                units:
                  USD/shares: [{start: "2023-01-01", end: "2023-12-31", val: -0.125, accn: a23, form: 10-K, filed: "2024-03-01"}]
              Assets:
                units:
                  EUR:
                    - {end: "2023-12-31", val: 310000000, accn: a23, form: 10-K, filed: "2024-03-01"}
                    - {end: "2023-05-04", val: 55555000, accn: a23, form: 10-K, filed: "2024-03-01"}
    says:
      - "Corp | Revenue for the fiscal year ended 31 December 2021: $71,500,000 | Source: 10-K filed 2023-03-01"
      - "2022: $84,250,000 | As revised in: 10-K/A filed 2023-08-15 | Superseded figure: $90,000,000 in 10-K"
      - "Revenue for the fiscal year ended 31 December 2023: $101,100,000"
      - "Net income (loss) for the fiscal year ended 31 December 2023: -$2,500,000 | Source"
      - "per share for the fiscal year ended 31 December 2023: -$0.125"
      - "Total assets at 31 December 2023: EUR 310,000,000"
    never_says: ["22,222", "33,333", "44,444", "55,555", DEF 14A]
    detail: CIK 9999901
  - query: ticker VRWM
    options: {since: "2024-01-01"}
    replies:
      - *filers
      - *facts
      - path: /submissions/CIK0009999901.json
        json:
          cik: "0009999901"
          name: Varrowmere Recycling Corp
          filings:
            files: [{filingTo: "2015-01-01"}]
            recent:
              accessionNumber: [0009999911-24-000002, 0009999901-24-000009, 0009999912-24-000001, 0009999911-23-000001]
              filingDate: ["2024-06-05", "2024-03-01", "2024-02-01", "2023-06-05"]
              form: [4/A, 10-K, "3", "4"]
              primaryDocument: [xslF345X05/four.xml, annual.htm, xslF345X02/three.xml, xslF345X05/old.xml]
      - host: www
        path: /Archives/edgar/data/9999901/000999991124000002/four.xml
        text: |
          <ownershipDocument><documentType>4/A</documentType><dateOfOriginalSubmission>2024-06-04</dateOfOriginalSubmission>
          <issuer><issuerCik>0009999901</issuerCik><issuerName>Varrowmere Recycling Corp</issuerName></issuer>
          <reportingOwner><reportingOwnerId><rptOwnerName>Marsh Quillon</rptOwnerName></reportingOwnerId>
            <reportingOwnerAddress><rptOwnerStreet1>1 HOME LANE</rptOwnerStreet1></reportingOwnerAddress>
            <reportingOwnerRelationship><isDirector>0</isDirector><isOfficer>true</isOfficer><officerTitle>Treasurer</officerTitle>
          </reportingOwnerRelationship></reportingOwner><aff10b5One>1</aff10b5One>
          <nonDerivativeTable>
            <nonDerivativeTransaction><securityTitle><value>Common Stock</value></securityTitle>
              <transactionDate><value>2024-06-03-05:00</value></transactionDate>
              <transactionCoding><transactionCode>S</transactionCode></transactionCoding>
              <transactionAmounts><transactionShares><value>12000.0000</value></transactionShares>
                <transactionPricePerShare><value>8.5</value><footnoteId id="F1"/></transactionPricePerShare>
                <transactionAcquiredDisposedCode><value>D</value></transactionAcquiredDisposedCode></transactionAmounts>
              <ownershipNature><directOrIndirectOwnership><value>I</value></directOrIndirectOwnership>
                <natureOfOwnership><value>By spouse</value></natureOfOwnership></ownershipNature></nonDerivativeTransaction>
            <nonDerivativeTransaction><securityTitle><value>Common Stock</value></securityTitle>
              <transactionCoding><transactionCode>F</transactionCode></transactionCoding>
              <transactionAmounts><transactionShares><value>300</value></transactionShares>
                <transactionAcquiredDisposedCode><value>D</value></transactionAcquiredDisposedCode></transactionAmounts>
            </nonDerivativeTransaction>
          </nonDerivativeTable><footnotes><footnote id="F1">An average price.</footnote></footnotes></ownershipDocument>
      - host: www
        path: /Archives/edgar/data/9999901/000999991224000001/three.xml
        text: |
          <ownershipDocument><documentType>3</documentType>
          <issuer><issuerCik>0009999903</issuerCik><issuerName>Ketterlow Co</issuerName></issuer>
          <reportingOwner><reportingOwnerId><rptOwnerName>Varrowmere Recycling Corp</rptOwnerName></reportingOwnerId>
            <reportingOwnerRelationship><isTenPercentOwner>1</isTenPercentOwner></reportingOwnerRelationship></reportingOwner>
          <nonDerivativeTable><nonDerivativeHolding><securityTitle><value>Class B Stock</value></securityTitle>
            <postTransactionAmounts><sharesOwnedFollowingTransaction><value>500000</value></sharesOwnedFollowingTransaction>
          </postTransactionAmounts></nonDerivativeHolding></nonDerivativeTable></ownershipDocument>
    count: 3
    says:
      - "Marsh Quillon | Position at Varrowmere Recycling Corp: Treasurer | Source: Form 4/A filed 2024-06-05, amending that of 2024-06-04"
      - "Marsh Quillon | Sold: 12,000 Common Stock of Varrowmere Recycling Corp | Date: 2024-06-03 | Price each: $8.50 | Ownership: indirect, By spouse"
      - "Note F1: An average price."
      - "Disposed of to cover tax or an exercise price: 300 Common Stock"
      - Rule 10b5-1 plan
      - "Varrowmere Recycling Corp | Holds: 500,000 Class B Stock of Ketterlow Co"
    never_says: ["Sold: 300", HOME LANE, director]
    urls: ["https://www.sec.gov/Archives/edgar/data/9999901/000999991124000002/xslF345X05/four.xml"]
empty:
  query: Varrowmere Recycling Ltd
  replies: [*filers]
recorded:
  - query: CIK 1640147
    options: {kind: figures}
    replies: [{path: /api/xbrl/companyfacts/CIK0001640147.json, file: sec_facts/companyfacts.json}]
    says:
      - "for the fiscal year ended 31 January 2023: $2,065,659,000"
      - "Net income (loss) for the fiscal year ended 31 January 2025: -$1,285,640,000 | Source: 10-K filed 2025-03-21"
    never_says: [April, revised]
  - query: Apple
    options: {kind: insiders}
    limit: 1
    replies:
      - {host: www, path: /files/company_tickers.json, file: sec_facts/company_tickers.json}
      - {path: /submissions/CIK0000320193.json, file: sec_facts/submissions.json}
      - {host: www, path: /Archives/edgar/data/320193/000105923526000004/wk-form4_1772148856.xml, file: sec_facts/form4.xml}
    outcome: partial
    says: ["Position at 374Water Inc.: Chief Technology Officer", "as a grant or award from the company: 757,756"]
    never_says: [Apple, Bought]
