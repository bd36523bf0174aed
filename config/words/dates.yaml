# Months and days.

# Each month's spellings, in several languages.
months:
  1: january, jan, januar, janvier, enero, gennaio, janeiro, januari
  2: february, feb, februar, février, febrero, febbraio, fevereiro, februari
  3: march, mar, märz, mars, marzo, março, maart
  4: april, apr, avril, abril, aprile
  5: may, mai, mayo, maggio, maio, mei
  6: june, jun, juni, juin, junio, giugno, junho
  7: july, jul, juli, juillet, julio, luglio, julho
  8: august, aug, août, agosto, augustus
  9: september, sep, sept, septembre, septiembre, settembre, setembro
  10: october, oct, oktober, octobre, octubre, ottobre, outubro
  11: november, nov, novembre, noviembre, novembro
  12: december, dec, dezember, décembre, diciembre, dicembre, dezembro

english_months: january, february, march, april, may, june, july, august, september, october, november, december

short_months: jan, feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec

weekdays: monday, tuesday, wednesday, thursday, friday, saturday, sunday

# Before a date, they say how an event stands to it.
relations:
  before: before, prior to, pre
  after: after, post
  by: by
  about: about, around, circa, c., ca.
  since: since
  until: until, till
  range: from, to, between, through, and
