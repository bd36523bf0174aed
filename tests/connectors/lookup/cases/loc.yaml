searches:
  - query: Varrowmere Recycling
    replies:
      - path: /search/
        sent: {q: Varrowmere Recycling, fo: json, at: "results,pagination", sp: 1}
        json: &book
          pagination: {of: 1, total: 1, next: null}
          results:
            - id: http://www.loc.gov/item/00000001/
              title: The rag trade of Varrowmere
              date: "1901-01-01"
              original_format: [book]
              contributor: ["marchbank, odile"]
              resources: [{text_file: "https://tile.loc.gov/storage-services/rags.text.txt"}]
    says: ["Contributors: marchbank, odile | Catalogued under the year: 1901\n"]
    urls: ["https://www.loc.gov/item/00000001/"]
    reads: ["https://tile.loc.gov/storage-services/rags.text.txt"]
  - query: Varrowmere
    options: {kind: newspapers, since: "1900-06-01", until: 1910}
    replies:
      - path: /collections/chronicling-america/
        sent: {dates: 1900/1910, dl: page}
        json:
          pagination: {of: 1, total: 1}
          results:
            - id: http://www.loc.gov/resource/sn0/1902-07-15/ed-1/?sp=4
              url: https://www.loc.gov/resource/sn0/1902-07-15/ed-1/?sp=4&q=Varrowmere
              title: Image 4 of The Ketterlow herald, July 15, 1902
              date: "1902-07-15"
              original_format: [newspaper]
              description: [THE HERALD TUESDAY cut sho]
              image_url: ["https://tile.loc.gov/text-services/word-coordinates-service?segment=/service/4.xml&format=alto_xml"]
      - host: text
        path: /text-services/word-coordinates-service
        sent: {segment: /service/4.xml, full_text: 1}
        json: {/service/4.xml: {full_text: "FIRE\n\nThe Varrowmere yard\nburned on Monday."}}
    says: ["dated: 1902-07-15", "FIRE\n\nThe Varrowmere yard burned on Monday."]
    never_says: [cut sho]
    urls: ["https://www.loc.gov/resource/sn0/1902-07-15/ed-1/?sp=4"]
    detail: read by machine
  - {query: Varrowmere, options: {kind: books}, replies: [{path: /books/, json: *book}], says: [rag trade]}
  - {query: Varrowmere, options: {kind: manuscripts}, replies: [{path: /manuscripts/, json: *book}], says: [rag trade]}
  - {query: Varrowmere, options: {kind: photos}, replies: [{path: /photos/, json: *book}], says: [rag trade]}
  - {query: Varrowmere, options: {kind: maps}, replies: [{path: /maps/, json: *book}], says: [rag trade]}
empty:
  query: Varrowmere
  replies: [{path: /search/, json: {pagination: {of: 0, total: 0}, results: []}}]
recorded:
  - query: pullman strike
    options: {kind: newspapers}
    limit: 2
    replies:
      - {path: /collections/chronicling-america/, file: loc/chronicling_america_search.json}
      - {host: text, path: /text-services/word-coordinates-service, json: {segment: {full_text: No real text is at hand.}}}
    outcome: partial
    count: 2
    detail: the first 2 of 274,403
    says: ["August 24, 1894 | Newspaper page in the Library of Congress, dated: 1894-08-24"]
    urls: ["https://www.loc.gov/resource/sn83030214/1917-03-18/ed-2/?sp=38"]
