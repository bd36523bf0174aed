searches:
  - query: Varrowmere Recycling Ltd
    replies: &lists
      - path: /SDN.XML
        text: |
          <?xml version="1.0" standalone="yes"?>
          <sdnList xmlns="https://sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports/XML">
            <publshInformation><Publish_Date>{today:%m/%d/%Y}</Publish_Date><Record_Count>2</Record_Count></publshInformation>
            <sdnEntry>
              <uid>990001</uid><lastName>TOLLAN METALS FZE</lastName><sdnType>Entity</sdnType>
              <programList><program>SDGT</program></programList>
              <akaList><aka><type>f.k.a.</type><category>strong</category><lastName>VARROWMERE RECYCLING LIMITED</lastName></aka></akaList>
              <addressList><address><city>Sharjah</city><country>United Arab Emirates</country></address></addressList>
            </sdnEntry>
            <sdnEntry>
              <uid>990002</uid><firstName>Yevgeniy Petrovich</firstName><lastName>ZHARKOVETSKY</lastName><sdnType>Individual</sdnType>
              <programList><program>CYBER2</program></programList>
              <akaList><aka><type>a.k.a.</type><category>weak</category><lastName>ZHARKO</lastName></aka></akaList>
              <dateOfBirthList><dateOfBirthItem><dateOfBirth>05 Mar 1980</dateOfBirth></dateOfBirthItem></dateOfBirthList>
            </sdnEntry>
          </sdnList>
      - host: uk
        path: /UK-Sanctions-List.csv
        type: csv
        text: |
          Report Date: {today:%d-%b-%Y}
          Unique ID,Name 6,Name 1,Name 2,Name 3,Name 4,Name 5,Name type,Name non-latin script,Regime Name,Designation Type,UK Statement of Reasons,Date Designated
          FIC0001,FENRAY,Orla,,,,,Alias,,The Fictional Regulations 2020,Individual,"She brokered arms, it is believed.",04/03/2024
          FIC0001,FENWRAY,Orla,,,,,Primary Name,Орла Фенрей,The Fictional Regulations 2020,Individual,"She brokered arms, it is believed.",04/03/2024
          FIC0002,VAROWMERE RECYCLING LLC,,,,,,Primary name,,The Fictional Regulations 2020,Entity,"It shipped scrap, unlawfully.",05/03/2024
      - host: un
        path: /consolidated.xml
        text: |
          <CONSOLIDATED_LIST dateGenerated="{today:%Y-%m-%d}T00:00:09.554Z">
            <INDIVIDUALS><INDIVIDUAL>
              <FIRST_NAME>TAMSIN</FIRST_NAME><SECOND_NAME>OKORROW</SECOND_NAME><UN_LIST_TYPE>Fictland</UN_LIST_TYPE>
              <REFERENCE_NUMBER>FIi.001</REFERENCE_NUMBER><LISTED_ON>2015-07-01-04:00</LISTED_ON>
              <INDIVIDUAL_ALIAS><QUALITY/><ALIAS_NAME/></INDIVIDUAL_ALIAS>
              <INDIVIDUAL_DATE_OF_BIRTH><TYPE_OF_DATE>BETWEEN</TYPE_OF_DATE><FROM_YEAR>1967</FROM_YEAR><TO_YEAR>1969</TO_YEAR></INDIVIDUAL_DATE_OF_BIRTH>
            </INDIVIDUAL></INDIVIDUALS>
            <ENTITIES><ENTITY>
              <FIRST_NAME>KELDRAY FRONT</FIRST_NAME><UN_LIST_TYPE>Fictland</UN_LIST_TYPE><REFERENCE_NUMBER>FIe.001</REFERENCE_NUMBER>
            </ENTITY></ENTITIES>
          </CONSOLIDATED_LIST>
      - host: eu
        text: |
          <export xmlns="http://eu.europa.ec/fpi/fsd/export" generationDate="{today:%Y-%m-%d}T16:47:04.449+02:00">
            <sanctionEntity euReferenceNumber="EU.9901.1" logicalId="9901">
              <regulation numberTitle="1/2020 (OJ L1)" programme="FIC"/><subjectType code="person"/>
              <nameAlias wholeName="Тамсин Окорроу" nameLanguage="RU" strong="true" logicalId="1"/>
              <nameAlias wholeName="Tamsin Okorrow" nameLanguage="" strong="true" logicalId="2"/>
              <birthdate circa="true" year="1968" city="Keldray" countryDescription="UNKNOWN"/>
            </sanctionEntity>
            <sanctionEntity euReferenceNumber="EU.9902.2" logicalId="9902">
              <subjectType code="enterprise"/><nameAlias wholeName="Keldray Relief Fund (KRF)" strong="true" logicalId="3"/>
            </sanctionEntity>
          </export>
      - host: us
        path: /consolidated.csv
        type: csv
        text: |
          _id,source,entity_number,type,programs,name,start_date,end_date,alt_names,dates_of_birth,remarks
          990001,Specially Designated Nationals (SDN) - Treasury Department,990001,Entity,SDGT,TOLLAN METALS FZE,,,VARROWMERE RECYCLING LIMITED,,
          a1,Denied Persons List (DPL) - Bureau of Industry and Security,,,," Brindlow Optics; and any successor, sub-unit, or subsidiary thereof",2002-03-04,2012-03-04,BOC; and Brindlow Lens Works,,"A denial, of ten years"
    count: 2
    says:
      - "TOLLAN METALS FZE | Formerly known as: VARROWMERE RECYCLING LIMITED | On the US sanctions list"
      - "Similar name only, not the name asked for: VAROWMERE RECYCLING LLC | On the UK sanctions list: FIC0002"
    never_says: [shipped scrap]
    detail: The UK Sanctions List is dated 20
  - query: Fenwray, Orla
    replies: *lists
    says: ["Orla FENWRAY | On the UK sanctions list: FIC0001", "Designated: 2024-03-04", "Also known as: Orla FENRAY", She brokered arms]
    never_says: [Similar]
    urls: ["https://search-uk-sanctions-list.service.gov.uk/designations/FIC0001/Individual"]
  - query: Tamsin Okorrow
    options: {born: 1968-04}
    replies: *lists
    count: 2
    says:
      - "TAMSIN OKORROW | On the UN sanctions list: FIi.001 | Regime: Fictland | Listed: 2015-07-01 |"
      - "Tamsin Okorrow | On the EU sanctions list: EU.9901.1 | Programme: FIC"
      - "Born: circa 1968 | Place of birth: Keldray"
    never_says: [UNKNOWN]
    detail: "(1967 to 1969) neither confirms nor rules out 1968-04."
  - query: Keldray Relief Fund
    replies: *lists
    says: ["Keldray Relief Fund (KRF) | On the EU sanctions list"]
    never_says: [Similar]
  - query: Brindlow Optics
    replies: *lists
    says: ["Denied Persons List (DPL) - Bureau of Industry and Security | From: 2002-03-04 | Until: 2012-03-04", "as: Brindlow Lens"]
    never_says: [Similar]
empty:
  query: Harbrook Haulage LLC
  replies: *lists
# The real files are excerpts, which OFAC's own count gives away.
recorded:
  - query: National Bank of Cuba
    replies: &real
      - {path: /SDN.XML, file: sanctions/ofac_sdn.xml}
      - {host: uk, path: /UK-Sanctions-List.csv, file: sanctions/uk_sanctions_list.csv}
      - {host: un, path: /consolidated.xml, file: un_sanctions/consolidated.xml}
      - {host: eu, file: eu_sanctions/full_list.xml}
      - {host: us, path: /consolidated.csv, file: us_csl/consolidated.csv}
    outcome: partial
    detail: 3 of 19,563
    says: ["BANCO NACIONAL DE CUBA | Also known as: NATIONAL BANK OF CUBA", "a weak alias, which others may share): BNC"]
  - query: Korolev Prospect
    replies: *real
    outcome: partial
    detail: dated 2026-10-08
    says: ["On the UK sanctions list: RUS2176", "Designated: 2024-07-31", "IMO number: IMO9826902"]
  - query: Kim Jong Sik
    options: {born: 1968}
    replies: *real
    outcome: partial
    detail: neither confirms
    says: ["On the UN sanctions list: KPi.066 | Regime: DPRK | Listed: 2017-12-22", "Born: 1967 to 1969"]
  - query: Saddam Hussein Al-Tikriti
    options: {born: 1968}
    replies: *real
    outcome: partial
    says: ["set aside: Saddam Hussein Al-Tikriti | On the EU sanctions list: EU.27.28", "Born: 1937-04-28"]
  - query: Academy of Aerospace Solid Propulsion Technology
    replies: *real
    outcome: partial
    says: ["(AASPT) | On a US sanctions or export-control list: Military End User (MEU) List"]
    never_says: [Similar]
