searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - path: /NameSearch.aspx
        sent: {NextName: VARROWMERE RECYCLING}
        type: html
        text: |
          <html><body><table id="MainContent_dlMain"><tr><td>
            <table><tr><td><span id="MainContent_dlMain_lblName_0">VARROWMERE RECYCLING LTD</span>
              <a id="MainContent_dlMain_hlLicense_0">9900001</a></td></tr></table>
          </td></tr></table><input id="MainContent_NextLicenses"></body></html>
      - path: /NameSearch.aspx
        sent: {NextName: VARROWMERE RECYCLING LTD, NextLicNum: 9900001}
        type: html
        text: &unrelated |
          <html><body><table id="MainContent_dlMain"><tr><td>
            <table><tr><td><span id="MainContent_dlMain_lblName_0">VARROWMERE RECYCLING WEST</span>
              <a id="MainContent_dlMain_hlLicense_0">9900001</a></td></tr></table>
            <table><tr><td><span id="MainContent_dlMain_lblName_1">VASKELL ROOFING</span>
              <a id="MainContent_dlMain_hlLicense_1">9900002</a></td></tr></table>
          </td></tr></table><input id="MainContent_NextLicenses"></body></html>
      - &licence
        path: /LicenseDetail.aspx
        sent: {LicNum: 9900001}
        type: html
        text: |
          <html><body><span id="MainContent_Header2Detail">9900001</span>
          <a href="PublicComplaintDisclosure.aspx">here</a>
          <span id="MainContent_extractDate">Data current as of 5/6/2026</span>
          <table><tr>
            <td id="MainContent_BusInfo">VARROWMERE RECYCLING LTD<br>1 KETTERLOW ROAD<br>FRESNO, CA</td>
            <td id="MainContent_IssDt">06/02/2005</td><td id="MainContent_ExpDt">06/30/2027</td>
            <td id="MainContent_Status"><strong>This license is under suspension.</strong></td>
            <td id="MainContent_ClassCellTable"><a>C-21 - DEMOLITION</a></td>
            <td id="MainContent_BondingCellTable"><table><tr><td>Contractor's Bond</td></tr></table>
              <p><strong>Bond Amount: </strong>$25,000</p><a>Contractor's Bond History</a></td>
          </tr></table>
          <a href="ComplaintDisclosure.aspx?LicType=LIC&amp;LicNum=9900001">Complaints</a></body></html>
    says:
      - "VARROWMERE RECYCLING LTD | California contractor's license number: 9900001 | License status: This license is under suspension. | Issued: 2005-06-02"
      - "Contractor's Bond: Bond Amount: $25,000\n"
    never_says: [VASKELL, current as of]
    reads: ["https://www.cslb.ca.gov/OnlineServices/CheckLicenseII/ComplaintDisclosure.aspx?LicType=LIC&LicNum=9900001"]
  - {query: "#9900001", replies: [*licence], says: ["Licensed as a contractor for: C-21 - DEMOLITION"]}
empty:
  query: Varrowmere Paving
  replies: [{path: /NameSearch.aspx, type: html, text: *unrelated}]
recorded:
  - query: SBI Builders, Inc.
    replies:
      - {path: /NameSearch.aspx, file: licensing/name_search.html}
      - {path: /LicenseDetail.aspx, sent: {LicNum: 860997}, file: licensing/license_detail.html}
    says: ["Issued: 2005-06-28 | Expiry date: 2027-06-30", "Bond Amount: $25,000", B - GENERAL BUILDING]
    never_says: [complaint, SBICCA]
  - {query: SBI Aardvarks, replies: [{path: /NameSearch.aspx, file: licensing/name_search.html}], outcome: empty, count: 0}
