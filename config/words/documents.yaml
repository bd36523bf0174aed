# What documents call themselves and their parts.

kinds_by_extension:
  "e-mail": eml, emlx, msg
  spreadsheet: csv, tsv, xlsx, xls, xlsb, ods
  slides: pptx, ppt, odp
  data: json, jsonl

# A line made only of these, numbers and function words would head any number of documents.
labels: >
  advisory, annex, appendix, article, confidential, contact, contents, copy, draft, embargoed, execution, exhibit,
  final, form, immediate, information, introduction, media, memo, memorandum, news, note, office, page, press,
  private, privileged, release, report, schedule, statement, summary, table, version

# The last word of an organisation's name, or the first of "Office of ...".
bodies: >
  administration, agency, association, authority, bank, board, bureau, college, commission, committee, council, court,
  department, directorate, district, foundation, gazette, group, inspectorate, institute, ministry, office, ombudsman,
  registry, service, society, subcommittee, tribunal, trust, union, university

# Before a date, they say that it is the document's own.
dating: >
  date, dated, published, issued, posted, filed, decided, promulgated, delivered, down, held, sent, released, written

litigants: appellant, appellee, applicant, claimant, debtor, defendant, petitioner, plaintiff, respondent

# What a court issues, and what a party files with it.
court_papers: decision, judgment, opinion, order, ruling

party_papers: affidavit, answer, brief, complaint, declaration, indictment, motion, petition, stipulation

# What a program leaves as a file's author.
no_author: admin, administrator, author, owner, unknown, user, openpyxl, python-docx, python-pptx, microsoft
