searches:
  - query: Varrowmere
    replies: [{web_hits: ["https://www.c-span.org/program/house-committee/varrowmere-recycling/1", "https://elsewhere.example/cspan"]}]
    reads: ["https://www.c-span.org/program/house-committee/varrowmere-recycling/1"]
empty: {query: Varrowmere, replies: [{web_hits: []}]}
