searches:
  - query: Tollan & Marsh Ltd
    replies:
      - sent: {page: 0, size: 10}
        json:
          totalRecords: 2
          excludedEntity:
            - exclusionDetails: {classificationType: Firm, exclusionType: Ineligible (Proceedings Pending), excludingAgencyName: DEPT OF THE ARMY}
              exclusionIdentification: {ueiSAM: FICT00000001, firstName: null, lastName: null, entityName: TOLLAN AND MARSH LIMITED}
              exclusionActions: {listOfActions: [{activateDate: 03-04-2024, terminationDate: null, terminationType: Indefinite}]}
              exclusionPrimaryAddress: {city: Dayton, stateOrProvinceCode: OH, countryCode: USA}
            - exclusionDetails: {classificationType: Firm, exclusionType: Prohibition/Restriction}
              exclusionIdentification: {entityName: MARSHALLING TOLLANDER YARDS INC}
              exclusionActions: {listOfActions: []}
    says: ["as: Ineligible (Proceedings Pending), which is not a final decision | By: DEPT OF THE ARMY | From: 2024-03-04 | Until: Indefinite"]
    never_says: [Similar, MARSHALLING]
  - query: Piet Draven
    replies:
      - sent: {exclusionName: Piet Draven}
        json:
          totalRecords: 1
          excludedEntity:
            - exclusionDetails: {classificationType: Individual, exclusionType: Prohibition/Restriction, excludingAgencyName: HHS}
              exclusionIdentification: {firstName: PIET, middleName: null, lastName: DRAVEN, entityName: null}
              exclusionActions: {listOfActions: [{activateDate: 06-24-2020, terminationDate: 06-24-2040}]}
    says: ["PIET DRAVEN | Someone of this name is on the US list", "Until: 2040-06-24"]
    detail: Only the name was compared
empty:
  query: Harbrook & Sons Haulage LLC
  replies:
    - {sent: {exclusionName: Harbrook Sons Haulage}, json: {totalRecords: 0}}
