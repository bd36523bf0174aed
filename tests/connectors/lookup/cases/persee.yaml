searches:
  - query: Varrowmere
    replies: [{web_hits: ["https://www.persee.fr/doc/varro_0000-0000_1970_num_1_1_1", "https://elsewhere.example/persee"]}]
    reads: ["https://www.persee.fr/doc/varro_0000-0000_1970_num_1_1_1"]
empty: {query: Varrowmere, replies: [{web_hits: []}]}
