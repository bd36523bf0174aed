searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - path: /rss/search
        sent: {q: '"Varrowmere Recycling"', ceid: "US:en"}
        text: |
          <rss version="2.0"><channel><title>"Varrowmere Recycling" - Google News</title>
            <item>
              <title>Fire at Varrowmere - The Ketterlow Post</title>
              <link>https://news.google.com/rss/articles/CBMiAbc?oc=5</link>
              <pubDate>Mon, 06 Jan 2025 08:00:00 GMT</pubDate>
              <source url="https://paper.example">The Ketterlow Post</source>
            </item>
          </channel></rss>
      - path: /rss/articles/CBMiAbc
        type: html
        text: <html><body><c-wiz><div data-n-a-sg="Signed1" data-n-a-ts="1736150400"></div></c-wiz></body></html>
      - method: POST
        path: /_/DotsSplashUi/data/batchexecute
        body_has: [garturlreq, CBMiAbc, Signed1, "1736150400"]
        type: json
        text: |
          )]}'

          [["wrb.fr","Fbv4je","[\"garturlres\",\"https://paper.example/fire?id\\u003d1\",1]",null,null,null,"generic"]]
    reads: ["https://paper.example/fire?id=1"]
empty:
  query: Varrowmere
  replies: [{path: /rss/search, text: <rss version="2.0"><channel><title>"Varrowmere" - Google News</title></channel></rss>}]
