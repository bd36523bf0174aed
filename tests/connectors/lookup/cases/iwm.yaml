searches:
  - query: Varrowmere
    replies: [{web_hits: ["https://www.iwm.org.uk/collections/item/object/1", "https://elsewhere.example/iwm"]}]
    reads: ["https://www.iwm.org.uk/collections/item/object/1"]
empty: {query: Varrowmere, replies: [{web_hits: []}]}
