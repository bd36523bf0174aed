searches:
  - query: Varrowmere Recycling
    replies:
      - path: /result
        sent: {q: Varrowmere Recycling, category: newspaper, encoding: json, s: "*"}
        json:
          category:
            - code: newspaper
              records:
                total: 2
                nextStart: AoI
                article:
                  - &fire
                    id: "101"
                    heading: FIRE AT VARROWMERE.
                    category: Article
                    title: {id: "1", title: "Ketterlow Examiner (NSW : 1889 - 1915)"}
                    date: "1902-07-15"
                    page: "4"
                    snippet: The yard was
                    troveUrl: https://.nla.gov.au/nla.news-article101?searchTerm=Varrowmere
      - {path: /result, sent: {s: AoI}, json: {category: [{records: {total: 2, article: [{<<: *fire, id: "102"}]}}]}}
    count: 2
    says: ["FIRE AT VARROWMERE. | Headline of an item in: Ketterlow Examiner (NSW : 1889 - 1915) | Published: 1902-07-15 | Page: 4"]
    never_says: [The yard was]
    urls: ["https://nla.gov.au/nla.news-article101"]
    detail: Only headlines
  - query: Varrowmere
    options: {full_text: true, since: 1900, until: 1910}
    replies:
      - {path: /result, sent: {q: "Varrowmere date:[1900 TO 1910]"}, json: {category: [{records: {total: 1, article: [*fire]}}]}}
      - path: /newspaper/101
        sent: {include: articleText}
        json: {<<: *fire, articleText: <p><span>The yard was</span><span> burned</span><span>on Monday.</span></p>}
    says: [The yard was burned on Monday.]
empty:
  query: Varrowmere
  replies: [{path: /result, json: {query: Varrowmere, category: [{code: newspaper, records: {s: "*", n: 0, total: 0}}]}}]
