# How sources are classed. A sources.yaml in RESEARCH_HOME has the same shape, and its classes are tried first.
#
#   weight   what one such source adds to a statement's confidence, from 0 to 3
#   sites    a site and all under it. The longest that matches decides, so blogs.nature.com is a blog
#   says     a pattern for the name, title and opening of a file, or of a page on no listed site. A page may call itself
#            anything, so this never raises it above weight 1
#   files    a pattern for the name, title and opening of your own files, which have no site to go by
#
# What matches nothing is "your file" (weight 2) or "unclassed" (weight 1).

classes:
  - name: publicity
    weight: 1
    sites: prnewswire.com, businesswire.com, globenewswire.com, prweb.com, einpresswire.com, accesswire.com, newswire.ca
    says: \b(press|news|media)[ _-]release\b|\bfor immediate release\b|\babout[ _-]us\b|\bsponsored content\b|\badvertorial\b

  - name: government or court
    weight: 3
    sites: >-
      gov, mil, int, gov.uk, parliament.uk, judiciary.uk, supremecourt.uk, police.uk, nhs.uk, fca.org.uk,
      thegazette.co.uk, gov.scot, gov.wales, gov.ie, europa.eu, un.org, worldbank.org, imf.org, oecd.org, gc.ca, canada.ca,
      gov.au, govt.nz, gouv.fr, senat.fr, assemblee-nationale.fr, bund.de, bundestag.de, bundesanzeiger.de, gob.es, boe.es,
      gov.it, gv.at, admin.ch, overheid.nl, rechtspraak.nl, gov.pl, gov.in, nic.in, gov.za, gov.ng, go.ke, gov.br, jus.br,
      gob.mx, gob.ar, go.jp, go.kr, gov.sg, gov.hk, gov.cn, gov.il, courtlistener.com, bailii.org, canlii.org,
      austlii.edu.au, law.justia.com
    files: >-
      (?x) \bjudge?ment\b | \bin\sthe\s(\w+\s){0,4}court\b | \bpenalty[\s_-]notice\b | \benforcement[\s_-]notice\b
      | \bconsent[\s_-]order\b | \bregist(ry|er)[\s_-]extract\b | \bcertificate[\s_-]of[\s_-]incorporation\b
      | \b(council|committee)[\s_-]minutes\b | \bgazette[\s_-]notices?\b | \bofficial[\s_-]gazette\b

  - name: peer-reviewed
    weight: 3
    sites: >-
      nature.com/articles, science.org/doi, sciencedirect.com/science/article, link.springer.com/article,
      onlinelibrary.wiley.com/doi, tandfonline.com/doi, journals.sagepub.com/doi, academic.oup.com, journals.plos.org,
      pnas.org/doi, nejm.org/doi, thelancet.com/journals, bmj.com/content, jamanetwork.com/journals, cell.com,
      pubs.acs.org/doi, journals.aps.org, ieeexplore.ieee.org, dl.acm.org/doi, jstor.org/stable, aclanthology.org,
      pubmed.ncbi.nlm.nih.gov, pmc.ncbi.nlm.nih.gov, ncbi.nlm.nih.gov/pmc, persee.fr/doc

  - name: copy of a register
    weight: 2
    sites: opencorporates.com, gleif.org, projects.propublica.org/nonprofits

  - name: archive
    weight: 2
    sites: nla.gov.au, loc.gov, si.edu, gallica.bnf.fr, bne.es, dp.la, europeana.eu, iwm.org.uk

  - name: preprint
    weight: 1
    sites: arxiv.org, biorxiv.org, medrxiv.org, ssrn.com, osf.io, researchsquare.com

  - name: news
    weight: 2
    sites: >-
      reuters.com, apnews.com, afp.com, bloomberg.com, bbc.com, bbc.co.uk, ft.com, wsj.com, nytimes.com,
      washingtonpost.com, latimes.com, usatoday.com, theguardian.com, thetimes.com, telegraph.co.uk, independent.co.uk,
      economist.com, npr.org, pbs.org, cnn.com, cnbc.com, nbcnews.com, cbsnews.com, abcnews.go.com, foxnews.com,
      politico.com, politico.eu, axios.com, propublica.org, icij.org, occrp.org, aljazeera.com, cbc.ca,
      theglobeandmail.com, abc.net.au, smh.com.au, irishtimes.com, rte.ie, lemonde.fr, lefigaro.fr, france24.com,
      spiegel.de, faz.net, sueddeutsche.de, dw.com, elpais.com, corriere.it, nrc.nl, nikkei.com, scmp.com, thehindu.com,
      c-span.org
    files: \b(courier|herald|tribune|chronicle|evening[ _-]post|daily[ _-]news|reuters|associated[ _-]press)\b

  - name: blog
    weight: 1
    sites: medium.com, substack.com, wordpress.com, blogspot.com, tumblr.com, ghost.io, github.io, dev.to, blogs.nature.com

  - name: social
    weight: 0
    sites: >-
      x.com, twitter.com, facebook.com, instagram.com, threads.net, tiktok.com, youtube.com, reddit.com, linkedin.com,
      bsky.app, mastodon.social, t.me, quora.com, news.ycombinator.com, github.com, glassdoor.com, trustpilot.com, yelp.com

  - name: background
    weight: 0
    sites: >-
      wikipedia.org, wikidata.org, wikiwand.com, britannica.com, encyclopedia.com, fandom.com, ballotpedia.org,
      littlesis.org, openlibrary.org, commons.wikimedia.org
