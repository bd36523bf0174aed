searches:
  - query: Varrowmere Recycling
    replies:
      - path: /search/repositories
        sent: {q: "Varrowmere Recycling is:public", page: 1}
        json:
          total_count: 1
          incomplete_results: false
          items:
            - &repository
              full_name: varrowmere/sorter
              html_url: https://github.com/varrowmere/sorter
              private: false
              owner: {login: varrowmere}
              description: Sorts batteries at Varrowmere Recycling
              created_at: "2024-03-01T08:00:00Z"
              stargazers_count: 417
    says: ["varrowmere/sorter | GitHub repository of the account: varrowmere | Created: 2024-03-01"]
    never_says: ["417"]
    reads: ["https://raw.githubusercontent.com/varrowmere/sorter/HEAD/README.md"]
  - query: Varrowmere -fire is:private
    options: {kind: issues, since: "2024-01-01"}
    replies:
      - path: /search/issues
        sent: {q: 'Varrowmere fire "is:private" is:public created:>=2024-01-01 is:issue'}
        json:
          total_count: 1
          incomplete_results: true
          items:
            - {title: Sensor misses fires, html_url: "https://github.com/varrowmere/sorter/issues/7", state: open, created_at: "2025-01-06T08:00:00Z", user: {login: odile-k}, body: It missed 3.}
    outcome: partial
    detail: ran out of time
    says: ["GitHub issue: varrowmere/sorter/issues/7 | Opened by: odile-k | Opened: 2025-01-06 | State: open", It missed 3.]
  - query: Varrowmere
    options: {kind: pull_requests}
    replies:
      - path: /search/issues
        sent: {q: "Varrowmere is:public is:pull-request"}
        json:
          total_count: 1
          items:
            - {title: Mend the sensor, html_url: "https://github.com/varrowmere/sorter/pull/8", state: closed, created_at: "2025-01-07T08:00:00Z", pull_request: {}}
    says: ["GitHub pull request: varrowmere/sorter/pull/8"]
  - query: Varrowmere
    options: {kind: code}
    replies:
      - path: /search/code
        json:
          total_count: 2
          items:
            - {path: limits.py, html_url: "https://github.com/varrowmere/sorter/blob/abc/limits.py", repository: *repository}
            - path: notes.md
              html_url: https://github.com/desk/notes/blob/def/notes.md
              repository: {full_name: desk/notes, html_url: "https://github.com/desk/notes", private: true}
    reads: ["https://raw.githubusercontent.com/varrowmere/sorter/abc/limits.py"]
empty:
  query: Varrowmere
  replies: [{path: /search/repositories, json: {total_count: 0, incomplete_results: false, items: []}}]
recorded:
  - query: git
    limit: 1
    replies: [{path: /search/repositories, file: github/search_repositories.json}]
    outcome: partial
    says: ["kennethreitz/legit | GitHub repository of the account: kennethreitz | Created: 2011-06-25"]
  - query: cpstats
    limit: 1
    options: {kind: pull_requests}
    replies: [{path: /search/issues, file: github/search_issues.json}]
    outcome: partial
    says: ["GitHub pull request: saltstack/salt-api/pull/144", "Closed: 2014-03-10"]
  - query: protocols
    limit: 1
    options: {kind: code}
    replies: [{path: /search/code, file: github/search_code.json}]
    outcome: partial
    reads: ["https://raw.githubusercontent.com/busdos/cloud-protocols/b4fb0b96703b469e81e716d8b1873a2efdbb19c3/pyproject.toml"]
  - {query: Varrowmere, replies: [{path: /search/repositories, file: github/empty.json}], outcome: empty, count: 0}
