searches:
  - query: Varrowmere Recycling
    replies:
      - path: /search.json
        sent: {engine: google_scholar, q: Varrowmere Recycling, as_sdt: 0, start: 0}
        json:
          search_metadata: {status: Success}
          serpapi_pagination: {next: "https://serpapi.com/search.json?start=20"}
          organic_results:
            - title: Battery fires at Varrowmere Recycling
              link: https://journal.example/1
              snippet: We count 14 …
              resources: [{file_format: PDF, link: "https://college.example/1.pdf"}]
      - path: /search.json
        sent: {start: 20}
        json: {search_metadata: {status: Success}, organic_results: [{title: Sorting cells, link: "https://journal.example/2"}]}
    count: 2
    never_says: [We count]
    reads: ["https://college.example/1.pdf", "https://journal.example/2"]
  - query: Varrowmere Recycling
    options: {kind: case_law, since: "2020-06-01"}
    replies:
      - path: /search.json
        sent: {as_sdt: 4, as_ylo: 2020}
        json:
          search_metadata: {status: Success}
          organic_results:
            - title: Ketterlow v. Varrowmere Recycling
              link: https://scholar.google.com/scholar_case?case=123&q=Varrowmere&hl=en
              publication_info: {summary: "Dist. Court, SD Ohio, 2024"}
      - path: /search.html
        sent: {engine: google_scholar_case_law, case_id: 123}
        type: html
        text: |
          <html><head><title>Ketterlow v. Varrowmere Recycling</title></head><body><p>Sign in</p><div id="gs_opinion">
          <center><h3 id="gsl_case_name">KETTERLOW v. VARROWMERE RECYCLING</h3></center>
          <p>The jury awarded <a class="gsl_pagenum">487</a><a class="gsl_pagenum2">*487</a> $12,000
          in damages.</p></div></body></html>
    says: ["The jury awarded $12,000 in damages."]
    never_says: ["487", Sign in]
    urls: ["https://scholar.google.com/scholar_case?case=123"]
  - query: Varrowmere
    replies: [{path: /search.json, json: {search_metadata: {status: Success}, organic_results: [{title: A cited book}]}}]
    outcome: partial
    count: 0
    detail: only citations
empty:
  query: Varrowmere
  replies:
    - path: /search.json
      json: {search_metadata: {status: Success}, error: Google hasn't returned any results for this query.}
