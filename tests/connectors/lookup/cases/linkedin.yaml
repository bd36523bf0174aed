searches:
  - query: Varrowmere Recycling Ltd
    replies:
      - path: /li/linkedin/search/orgs
        sent: {url: "https://www.linkedin.com/search/results/companies/?keywords=Varrowmere%20Recycling"}
        json:
          orgs:
            - {name: Varrowmere Recycling, link: "https://www.linkedin.com/company/varrowmere/?trk=search"}
            - {name: Ketterlow Haulage, link: "https://www.linkedin.com/company/ketterlow"}
          paging: {count: 10, start: 0, total: 2}
      - path: /organisations/by-linkedin
        sent: {linkedin_url: "https://www.linkedin.com/company/varrowmere"}
        json:
          liOrganisation: {name: Varrowmere Recycling, headquarters: "Dayton, US", size: 51-200, followers: "417", description: We recycle batteries.}
    says: ["Varrowmere Recycling | Employees, by its own LinkedIn page: 51-200", We recycle batteries.]
    never_says: [Ketterlow, "417"]
    urls: ["https://www.linkedin.com/company/varrowmere"]
  - query: Odile Ostrevane
    options: {kind: people}
    replies:
      - path: /li/linkedin/search/people
        json:
          searchResponse:
            people: [{name: Odile Ostrevane, link: "https://www.linkedin.com/in/odile-ostrevane"}]
            paging: {count: 25, start: 0, total: 1}
      - &person
        path: /person
        sent: {profile_link: "https://www.linkedin.com/in/odile-ostrevane"}
        json:
          name: Odile Ostrevane
          experience: [{title: Director, organisation: {name: Varrowmere Recycling}, dateStarted: April 2023, dateEnded: Present}]
          education: [{institutionName: Ketterlow College, degree: BSc}]
    says: ["Odile Ostrevane | Job, by their own LinkedIn profile: Director | Employer: Varrowmere Recycling | From: April 2023 | To: Present"]
  - query: uk.linkedin.com/in/odile-ostrevane/
    replies: [*person]
    says: ["Education, by their own LinkedIn profile: Ketterlow College | Degree: BSc"]
empty:
  query: Varrowmere
  replies: [{path: /li/linkedin/search/orgs, json: {orgs: [], paging: {count: 10, start: 0, total: 0}}}]
