searches:
  - query: "Varrowmere intitle:charter"
    replies:
      - path: /w/api.php
        sent: {list: search, srsearch: 'Varrowmere "intitle:charter"', sroffset: 0}
        json:
          continue: {sroffset: 1, continue: "-||"}
          query: {searchinfo: {totalhits: 2}, search: [{ns: 0, title: Charter of Varrowmere/Part 1, pageid: 7}]}
      - path: /w/api.php
        sent: {list: search, sroffset: 1}
        json: {query: {searchinfo: {totalhits: 2}, search: [{ns: 0, title: "Whose Varrowmere?", pageid: 8}]}}
      - path: /w/api.php
        sent: {action: parse, pageid: 7}
        json:
          parse:
            title: Charter of Varrowmere/Part 1
            pageid: 7
            text: <div class="ws-noexport noprint">An editor's note</div><style>p{}</style><p>Rags shall be sorted.</p>
      - {path: /w/api.php, sent: {action: parse, pageid: 8}, json: {parse: {pageid: 8, text: <p>It is ours.</p>}}}
    count: 2
    says: [Rags shall be sorted., It is ours.]
    never_says: [editor, "p{}"]
    urls: ["https://en.wikisource.org/wiki/Charter_of_Varrowmere/Part_1", "https://en.wikisource.org/wiki/Whose_Varrowmere%3F"]
  - query: Varrowmere
    options: {language: fr}
    replies:
      - host: fr
        path: /w/api.php
        sent: {list: search}
        json:
          warnings: {search: {"*": The search timed out.}}
          query: {searchinfo: {totalhits: 1}, search: [{ns: 0, title: Charte, pageid: 9}]}
      - {host: fr, path: /w/api.php, sent: {action: parse}, json: {parse: {pageid: 9, text: <p>On triera les chiffons.</p>}}}
    outcome: partial
    detail: The search timed out.
    says: [On triera les chiffons.]
    urls: ["https://fr.wikisource.org/wiki/Charte"]
empty:
  query: Varrowmere
  replies: [{path: /w/api.php, json: {batchcomplete: "", query: {searchinfo: {totalhits: 0}, search: []}}}]
