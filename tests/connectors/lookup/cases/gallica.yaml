searches:
  - query: incendie "Varrowmere Recycling"
    replies:
      - path: /SRU
        sent: {query: '(gallica all "incendie") and (gallica adj "Varrowmere Recycling")', startRecord: 1, collapsing: "false"}
        text: |
          <srw:searchRetrieveResponse xmlns:srw="http://www.loc.gov/zing/srw/" xmlns:dc="http://purl.org/dc/elements/1.1/"
              xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/">
            <srw:numberOfRecords>1</srw:numberOfRecords>
            <srw:records><srw:record>
              <srw:recordData><oai_dc:dc>
                <dc:title>Le Chiffonnier</dc:title><dc:date>1902-07-15</dc:date><dc:publisher>[s.n.] (Lyon)</dc:publisher>
              </oai_dc:dc></srw:recordData>
              <srw:extraRecordData>
                <link>https://gallica.bnf.fr/ark:/12148/bpt6k1</link><nqamoyen>88.5</nqamoyen><uri>bpt6k1</uri>
              </srw:extraRecordData>
            </srw:record></srw:records>
          </srw:searchRetrieveResponse>
      - path: /services/ContentSearch
        sent: {ark: bpt6k1}
        text: |
          <results countResults="2"><items>
            <item><p_id>PAG_1</p_id><content>un autre incendie</content></item>
            <item><p_id>PAG_3</p_id><content>incendie chez &lt;span class='highlight'&gt;Varrowmere&lt;/span&gt;</content></item>
          </items></results>
      - path: /RequestDigitalElement
        sent: {O: bpt6k1, E: ALTO, Deb: 3}
        text: |
          <?xml version="1.0" encoding="ISO-8859-1"?>
          <alto xmlns="http://bibnum.bnf.fr/ns/alto_prod"><Layout><Page><PrintSpace>
            <TextBlock>
              <TextLine><String CONTENT="Varrow" SUBS_TYPE="HypPart1" SUBS_CONTENT="Varrowmere"/></TextLine>
              <TextLine><String CONTENT="mere" SUBS_TYPE="HypPart2" SUBS_CONTENT="Varrowmere"/><String CONTENT="a"/><String CONTENT="brûlé."/></TextLine>
            </TextBlock>
            <TextBlock><TextLine><String CONTENT="Bourse"/></TextLine></TextBlock>
          </PrintSpace></Page></Layout></alto>
    says: ["Le Chiffonnier, 1902-07-15 | Publisher: [s.n.] (Lyon)", "Varrowmere a brûlé.\n\nBourse"]
    never_says: [un autre]
    urls: ["https://gallica.bnf.fr/ark:/12148/bpt6k1"]
  - query: Varrowmere
    options: {kind: books, since: 1880, until: 1900}
    replies:
      - path: /SRU
        sent: {query: '(gallica all "Varrowmere") and (dc.type all "monographie") and (dc.date >= "1880" and dc.date <= "1900")'}
        text: &unread |
          <srw:searchRetrieveResponse xmlns:srw="http://www.loc.gov/zing/srw/" xmlns:dc="http://purl.org/dc/elements/1.1/"
              xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/">
            <srw:numberOfRecords>1</srw:numberOfRecords>
            <srw:records><srw:record><srw:recordData><oai_dc:dc>
              <dc:title>Varrowmere</dc:title><dc:date>18??</dc:date><dc:creator>Marchbank, Odile</dc:creator>
              <dc:identifier>NUMM-2</dc:identifier><dc:identifier>https://gallica.bnf.fr/ark:/12148/bpt6k2</dc:identifier>
            </oai_dc:dc></srw:recordData></srw:record></srw:records>
          </srw:searchRetrieveResponse>
    says: ["Varrowmere, 18?? | Creator: Marchbank, Odile"]
    urls: ["https://gallica.bnf.fr/ark:/12148/bpt6k2"]
  - query: Varrowmere
    options: {kind: newspapers}
    replies: [{path: /SRU, sent: {query: '(gallica all "Varrowmere") and (dc.type all "fascicule")'}, text: *unread}]
    says: [Marchbank]
empty:
  query: Varrowmere
  replies:
    - path: /SRU
      text: |
        <srw:searchRetrieveResponse xmlns:srw="http://www.loc.gov/zing/srw/">
          <srw:numberOfRecords>0</srw:numberOfRecords><srw:records/>
        </srw:searchRetrieveResponse>
recorded:
  - query: brazza
    limit: 5
    replies:
      - {path: /SRU, file: gallica/sru_search.xml}
      - {path: /services/ContentSearch, text: <results countResults="0"><items/></results>}
    outcome: partial
    count: 5
    detail: the first 5 of 78,514
    says: ["Publisher: Librairie de L. Hachette (Paris)", "Catalogue notes: 29 juillet 1882"]
    urls: ["https://gallica.bnf.fr/ark:/12148/bpt6k34565h"]
