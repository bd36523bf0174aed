searches:
  - query: Varrowmere Recycling
    replies:
      - path: /w/api.php
        sent: {generator: search, gsrsearch: Varrowmere Recycling, gsrnamespace: 6, gsroffset: 0}
        json:
          continue: {gsroffset: 1, continue: "gsroffset||"}
          query:
            searchinfo: {totalhits: 2}
            pages:
              "11":
                title: File:Varrowmere yard.jpg
                index: 1
                imageinfo:
                  - descriptionurl: https://commons.wikimedia.org/wiki/File:Varrowmere_yard.jpg
                    url: https://upload.wikimedia.org/yard.jpg
                    mime: image/jpeg
                    extmetadata:
                      Artist: {value: <a href="/wiki/User:O">Odile Marchbank</a>}
                      DateTime: {value: "2020-02-02 10:00:00"}
                      DateTimeOriginal: {value: 'circa 1975<div style="display: none;">date QS:P,+1975-00-00</div>'}
                      LicenseShortName: {value: CC BY 4.0}
      - path: /w/api.php
        sent: {gsroffset: 1}
        json:
          query:
            searchinfo: {totalhits: 2}
            pages:
              "12":
                title: File:Varrowmere permit.pdf
                imageinfo:
                  - descriptionurl: https://commons.wikimedia.org/wiki/File:Varrowmere_permit.pdf
                    url: https://upload.wikimedia.org/permit.pdf?utm_source=commons
                    mime: application/pdf
                    extmetadata: []
    count: 2
    says: ["Author of the file: Odile Marchbank | Date of the work: circa 1975 | Licence: CC BY 4.0"]
    never_says: ["2020"]
    reads: ["https://upload.wikimedia.org/permit.pdf?utm_source=commons"]
empty:
  query: Varrowmere
  replies: [{path: /w/api.php, json: {batchcomplete: "", query: {searchinfo: {totalhits: 0}}}}]
recorded:
  - query: Heidelberg
    replies: [{path: /w/api.php, file: commons/imageinfo.json}]
    count: 3
    says: ["Author of the file: Eckhard Henkel | Date of the work: 2002-04-02", Blick in die Hauptstraße]
