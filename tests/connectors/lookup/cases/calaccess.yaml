searches:
  - query: Varrowmere Recycling Ltd
    replies: [{web_hits: ["https://cal-access.sos.ca.gov/Campaign/Committees/Detail.aspx?id=1", "https://elsewhere.example/calaccess"]}]
    reads: ["https://cal-access.sos.ca.gov/Campaign/Committees/Detail.aspx?id=1"]
empty: {query: Varrowmere, replies: [{web_hits: []}]}
