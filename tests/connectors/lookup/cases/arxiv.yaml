searches:
  - query: Varrowmere OR ti:battery
    options: {since: "2024-01-01"}
    replies:
      - path: /query
        sent:
          search_query: all:Varrowmere AND all:"ti:battery" AND submittedDate:[202401010000 TO 299912312359]
          start: 0
        text: |
          <feed xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/" xmlns:arxiv="http://arxiv.org/schemas/atom">
            <o:totalResults>2</o:totalResults>
            <entry>
              <id>http://arxiv.org/abs/2501.00001v2</id>
              <title>Battery Fires at
                Varrowmere Recycling</title>
              <published>2025-01-02T10:00:00Z</published><updated>2025-02-03T10:00:00Z</updated>
              <link href="https://arxiv.org/pdf/2501.00001v2" rel="related" title="pdf"/>
              <summary>We count 14 fires.</summary>
              <arxiv:comment>Withdrawn for an error in the count</arxiv:comment>
              <author><name>Odile Ketterlow</name></author><author><name>Bram Ostrevane</name></author>
            </entry>
          </feed>
      - path: /query
        sent: {start: 1}
        text: |
          <feed xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/">
            <o:totalResults>2</o:totalResults>
            <entry><id>http://arxiv.org/abs/solv-int/9901001v1</id><title>Waves in Varrowmere</title></entry>
          </feed>
    count: 2
    says:
      - "Battery Fires at Varrowmere Recycling | Preprint on arXiv: 2501.00001v2 | Authors: Odile Ketterlow; Bram Ostrevane | Submitted: 2025-01-02 | Revised: 2025-02-03"
      - "Submitter's comment: Withdrawn"
      - We count 14 fires.
    urls: ["https://arxiv.org/abs/2501.00001", "https://arxiv.org/abs/solv-int/9901001"]
    reads: ["https://arxiv.org/pdf/2501.00001v2"]
empty:
  query: Varrowmere
  replies:
    - path: /query
      text: <feed xmlns="http://www.w3.org/2005/Atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/"><o:totalResults>0</o:totalResults></feed>
recorded:
  - query: testing
    replies: [{path: /query, file: arxiv/search.xml}]
    outcome: partial
    count: 10
    detail: the first 10 of 214,881
    says: ["Preprint on arXiv: 2202.12139v1", "Submitted: 2022-02-24"]
    reads: ["https://arxiv.org/pdf/2202.12139v1"]
  - {query: Varrowmere, replies: [{path: /query, file: arxiv/empty.xml}], outcome: empty, count: 0}
