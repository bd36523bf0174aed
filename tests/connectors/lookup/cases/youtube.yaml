searches:
  - query: Varrowmere Recycling
    options: {since: "2024-01-01"}
    replies:
      - path: /search
        sent: {q: Varrowmere Recycling, type: video, publishedAfter: "2024-01-01T00:00:00Z"}
        json:
          items:
            - id: {kind: youtube#video, videoId: abc_DEF-123}
              snippet: {title: Smoke &amp; fire, channelTitle: Ketterlow TV, publishedAt: "2025-01-06T08:00:00Z", description: Crews fought ...}
      - path: /videos
        sent: {id: abc_DEF-123}
        json:
          items:
            - snippet: {title: Smoke & fire, channelTitle: Ketterlow TV, publishedAt: "2025-01-06T08:00:00Z", description: Crews fought a fire at Varrowmere Recycling.}
    says:
      - "Smoke & fire | YouTube video posted by the channel: Ketterlow TV | Posted: 2025-01-06"
      - Crews fought a fire at Varrowmere Recycling.
    never_says: ["..."]
    urls: ["https://www.youtube.com/watch?v=abc_DEF-123"]
empty:
  query: Varrowmere
  replies: [{path: /search, json: {pageInfo: {totalResults: 0}, items: []}}]
recorded:
  - query: surfing
    limit: 5
    replies: [{path: /search, file: youtube/search.json}, {path: /videos, json: {items: []}}]
    outcome: partial
    count: 5
    says: ["PIPE & BACKDOOR", "channel: Koa Rothman | Posted: 2019-12-04"]
    never_says: ["..."]
