searches:
  - query: Varrowmere
    replies: [{web_hits: ["https://hemerotecadigital.bne.es/hd/es/viewer?id=1", "https://www.bne.es/es/noticias"]}]
    reads: ["https://hemerotecadigital.bne.es/hd/es/viewer?id=1"]
empty: {query: Varrowmere, replies: [{web_hits: []}]}
