searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - method: POST
        path: &search /search/spending_by_award/
        body_has: ['"A"', '["Varrowmere Recycling"]', "2007-10-01"]
        json:
          page_metadata: {hasNext: false}
          results:
            - {generated_internal_id: CONT_AWD_V1, Award ID: V1, Recipient Name: VARROWMERE RECYCLING LTD, Awarding Agency: Department of Defense, Award Amount: 412500.5}
      - path: /awards/CONT_AWD_V1/
        json:
          generated_unique_award_id: CONT_AWD_V1
          piid: V1
          description: COLLECTION OF SPENT BATTERIES
          date_signed: "2024-02-01"
          total_obligation: 412500.5
          base_and_all_options: 900000
          awarding_agency: {toptier_agency: {name: Department of Defense}, subtier_agency: {name: Defense Logistics Agency}}
          recipient: {recipient_name: VARROWMERE RECYCLING LTD, parent_recipient_name: TOLLAN HOLDINGS INC}
          latest_transaction_contract_data: {extent_competed_description: NOT COMPETED, number_of_offers_received: "1"}
      - &no_grants {method: POST, path: *search, body_has: ['"02"'], json: &none {results: [], page_metadata: {hasNext: false}}}
      - &no_loans {method: POST, path: *search, body_has: ['"07"'], json: *none}
    says:
      - "US government contract V1 to VARROWMERE RECYCLING LTD | Awarded by: Department of Defense, Defense Logistics Agency"
      - "Amount obligated: $412,500.50 | Potential value with all options: $900,000"
      - "parent organisation: TOLLAN HOLDINGS INC"
    urls: ["https://www.usaspending.gov/award/CONT_AWD_V1/"]
  - query: Varrowmere Recycling Ltd
    options: {kind: grants, since: "2022-01-01"}
    replies:
      - method: POST
        path: *search
        body_has: ['"02"', "2022-01-01"]
        json:
          page_metadata: {hasNext: false}
          results: [{generated_internal_id: ASST_NON_G1, Award ID: G1, Recipient Name: VARROWMERE RECYCLING LTD, Awarding Agency: null}]
      - path: /awards/ASST_NON_G1/
        json: {generated_unique_award_id: ASST_NON_G1, fain: G1, total_obligation: 0, awarding_agency: null, recipient: &recipient {recipient_name: VARROWMERE RECYCLING LTD}}
    says: ["grant G1 to VARROWMERE RECYCLING LTD | Amount obligated: $0"]
  - query: Varrowmere Recycling Ltd
    options: {kind: loans}
    replies:
      - method: POST
        path: *search
        body_has: ['"07"', Loan Value]
        json:
          page_metadata: {hasNext: false}
          results: [{generated_internal_id: ASST_NON_L1, Award ID: L1, Recipient Name: VARROWMERE RECYCLING LTD, Awarding Agency: null, Loan Value: 150000}]
      - path: /awards/ASST_NON_L1/
        json: {generated_unique_award_id: ASST_NON_L1, fain: L1, total_obligation: 0, total_loan_value: 150000, total_subsidy_cost: 2100, awarding_agency: null, recipient: *recipient}
    says: ["loan or guarantee: $150,000 | Subsidy cost to the government: $2,100"]
    never_says: [obligated]
empty:
  query: Varrowmere
  replies: [{method: POST, path: *search, body_has: ['"A"'], json: *none}, *no_grants, *no_loans]
# The real full record is of an award that is not in the real lists, which test_government.py replays.
recorded:
  - query: University of Iowa
    options: {kind: contracts}
    replies:
      - method: POST
        path: *search
        json:
          page_metadata: {hasNext: false}
          results: [{generated_internal_id: CONT_AWD_80GSFC18C0008_8000_-NONE-_-NONE-, Award ID: null, Recipient Name: null, Awarding Agency: null}]
      - {path: /awards/CONT_AWD_80GSFC18C0008_8000_-NONE-_-NONE-/, file: usaspending/award_detail.json}
    says: ["contract 80GSFC18C0008 to THE UNIVERSITY OF IOWA", "Amount obligated: $172,213,419.67", "Bids received: 2"]
