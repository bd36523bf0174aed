searches:
  - query: Varrowmere Recycling
    replies:
      - &token
        host: auth
        method: POST
        path: /access_token
        body_has: [grant_type=client_credentials]
        json: {access_token: issued-for-one-day, token_type: bearer}
      - path: /r/all/search/
        sent: {q: Varrowmere Recycling, restrict_sr: "false"}
        json: &posts
          kind: Listing
          data:
            after: null
            children:
              - kind: t3
                data:
                  id: abc12
                  title: Smoke at Varrowmere Recycling
                  subreddit: ketterlow
                  author: odile_k
                  created_utc: 1736150400.0
                  selftext: "I saw smoke.\n\nNobody came."
                  num_comments: 3
                  score: 417
      - path: /comments/abc12/
        json:
          - *posts
          - kind: Listing
            data:
              children:
                - {kind: t1, data: {author: bram_o, created_utc: 1736236800.0, body: It was steam.}}
                - {kind: t1, data: {author: "[deleted]", created_utc: 1736236800.0, body: "[removed]"}}
                - {kind: more, data: {count: 1, children: [def34]}}
    says:
      - "Reddit post by: u/odile_k | In: r/ketterlow | Posted: 2025-01-06"
      - "In a Reddit post of 2025-01-06, u/odile_k wrote: Nobody came."
      - "In a Reddit comment of 2025-01-07, u/bram_o wrote: It was steam."
    never_says: ["417", removed]
    urls: ["https://www.reddit.com/comments/abc12/"]
  - query: Varrowmere
    options: {subreddit: r/ketterlow, comments: false}
    replies: [*token, {path: /r/ketterlow/search/, sent: {restrict_sr: "true"}, json: *posts}]
    says: [I saw smoke.]
empty:
  query: Varrowmere
  replies: [*token, {path: /r/all/search/, json: {kind: Listing, data: {after: null, children: []}}}]
recorded:
  - query: praw oauth
    options: {comments: false}
    replies: [*token, {path: /r/all/search/, file: reddit/search.json}]
    count: 4
    says: ["In: r/redditdev | Posted: 2015-08-12"]
    urls: ["https://www.reddit.com/comments/3gpbiu/"]
