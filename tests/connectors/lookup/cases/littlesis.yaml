searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - path: /entities/search
        sent: {q: Varrowmere Recycling, page: 1}
        json:
          meta: {currentPage: 1, pageCount: 1}
          data:
            - id: 1
              attributes: {name: Varrowmere Recycling, primary_ext: Org, blurb: Battery recycler, aliases: [Varrowmere Recycling, VRL]}
              links: {self: "https://littlesis.org/entities/1-Varrowmere_Recycling"}
            - id: 2
              attributes: {name: Ketterlow Haulage, primary_ext: Org, blurb: A rival of Varrowmere Recycling}
              links: {self: "https://littlesis.org/entities/2-Ketterlow_Haulage"}
      - path: /entities/1/relationships
        json:
          meta: {currentPage: 1, pageCount: 1}
          data:
            - self: https://littlesis.org/relationships/9
              attributes:
                description: "Varrowmere Recycling  gave money to  Odile Ostrevane "
                description1: Campaign Contribution
                amount: 2500
                currency: usd
                start_date: "2024-00-00"
    count: 2
    says:
      - "Varrowmere Recycling | Listed on LittleSis as: an organisation | Described as: Battery recycler | Also known as: VRL"
      - "Varrowmere Recycling gave money to Odile Ostrevane | Tie listed on LittleSis: Campaign Contribution | Amount: 2,500 USD | From: 2024\n"
    never_says: [Ketterlow]
empty:
  query: Varrowmere
  replies: [{path: /entities/search, json: {meta: {currentPage: 1, pageCount: 0}, data: []}}]
