searches:
  - query: https://www.Varrowmere.co.uk/about
    replies:
      - &servers {path: /dns.json, json: {services: [[[uk, com], ["{server}/registry/"]], [[org], ["{server}/other/"]]]}}
      - path: /registry/domain/varrowmere.co.uk
        json:
          ldhName: VARROWMERE.CO.UK
          status: [client hold]
          events:
            - {eventAction: registration, eventDate: "2016-03-09T10:00:00Z"}
            - {eventAction: last update of RDAP database, eventDate: "2026-01-02T10:00:00Z"}
          nameservers: [{ldhName: NS2.HOST.EXAMPLE}, {ldhName: NS1.HOST.EXAMPLE}]
          entities:
            - roles: [registrar]
              vcardArray: [vcard, [[fn, {}, text, Harbrook Names Ltd]]]
              entities: [{roles: [technical], vcardArray: [vcard, [[fn, {}, text, Ana Sorel]]]}]
          links: [{rel: related, href: "{server}/registrar/domain/VARROWMERE.CO.UK"}]
      - path: /registrar/domain/VARROWMERE.CO.UK
        json:
          ldhName: varrowmere.co.uk
          redacted: [{name: {type: Tech Name}}]
          entities:
            - roles: [registrant]
              vcardArray: [vcard, [[fn, {}, text, REDACTED FOR PRIVACY], [adr, {cc: GB}, text, ["", "", 1 Home Lane, Leeds, Redacted, "", ""]]]]
            - roles: [administrative]
              vcardArray: [vcard, [[org, {}, text, Ketterlow Proxy LLC], [adr, {}, text, ["", "", "", "", Arizona, "", US]]]]
    count: 2
    says:
      - "varrowmere.co.uk | Domain registered: 2016-03-09"
      - "Registrar, through which the domain is held: Harbrook Names Ltd"
      - "Name servers: ns1.host.example; ns2.host.example"
      - "Registrant of the domain: name redacted | Place: GB"
      - "perhaps only a privacy service that hides the real one: Ketterlow Proxy LLC"
      - "Technical contact of the domain: name redacted"
    never_says: ["2026", Ana Sorel, Home Lane, Arizona, FOR PRIVACY, not published]
  - query: varrömere.com
    replies:
      - *servers
      - path: /registry/domain/xn--varrmere-q4a.com
        json:
          ldhName: xn--varrmere-q4a.com
          entities: [{roles: [registrant], vcardArray: [vcard, [[fn, {}, text, ""], [org, {}, text, [Varrowmere Private Limited]]]]}]
    says: ["Registrant of the domain: Varrowmere Private Limited"]
    never_says: [redacted, contact]
empty:
  query: varrowmere.com
  replies: [*servers, {path: /registry/domain/varrowmere.com, status: 404, text: ""}]
recorded:
  - query: google.com
    replies: [*servers, {path: /registry/domain/google.com, file: rdap/domain_registrar.json}]
    says: ["Domain registered: 1997-09-15", "Google LLC | Place: CA, US | Other details: redacted"]
