# The common columns of a table. Any other column is asked for by its own name.
#   names     what a table or a form may call it
#   question  how to ask for it, with {key} for the row's key, and {name} for the first of the names that the sources use
columns:
  - names: ceo, chief executive, chief executive officer
    question: Who is the chief executive officer of {key}?
  - names: cfo, chief financial officer, finance director
    question: Who is the chief financial officer of {key}?
  - names: chair, chairman, chairwoman, chairperson
    question: Who is the chair of {key}?
  - names: founder, founded by
    question: Who founded {key}?
  - names: owner, owned by, parent, parent company
    question: Who owns {key}?
  - names: auditor, auditors, audited by
    question: Who is the auditor of {key}?
  - names: headquarters, hq, head office, city, town, location, based in, hq city, headquarters city
    question: Where is {key} headquartered?
  - names: founded, year founded, founding year, founded in, established, year established, date founded
    question: When was {key} founded?
  - names: incorporated, incorporated on, date of incorporation, incorporation date, year incorporated
    question: When was {key} incorporated?
  - names: born, date of birth, dob, birth date, year of birth
    question: When was {key} born?
  - names: employees, staff, headcount, workforce, number of employees, employee count, staff count
    question: How many employees does {key} have?
  - names: revenue, revenues, turnover, sales, annual revenue
    question: What was the total {name} of {key}?
  - names: registration, registration number, company number, company no, registered number, crn
    question: What is the company number of {key}?
  - names: website, web site, url, homepage
    question: What is the website of {key}?
  - names: email, e-mail, email address
    question: What is the email address of {key}?
