# Words for numbers, units and bounds. Scales, currencies and percentages cover several languages.

# In order.
ones: zero, one, two, three, four, five, six, seven, eight, nine

# In order.
teens: ten, eleven, twelve, thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen

# In order.
tens: twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety

ordinals:
  1: first
  2: second
  3: third
  4: fourth
  5: fifth
  6: sixth
  7: seventh
  8: eighth
  9: ninth
  10: tenth
  11: eleventh
  12: twelfth
  13: thirteenth
  14: fourteenth
  15: fifteenth
  16: sixteenth
  17: seventeenth
  18: eighteenth
  19: nineteenth
  20: twentieth
  30: thirtieth
  40: fortieth
  50: fiftieth
  60: sixtieth
  70: seventieth
  80: eightieth
  90: ninetieth
  100: hundredth

scales:
  12: dozen
  100: hundred
  1000: thousand, tausend, mille, тыс, тысяч, тысячи, 千
  10000: 万, 萬
  100000: lakh, lakhs
  1000000: >
    million, mn, mln, mio, millionen, millions, millón, millones, milione, milioni, milhão, milhões, miljoen, млн,
    миллион, миллиона, миллионов
  10000000: crore, crores
  100000000: 亿, 億
  1000000000: >
    billion, bn, bln, mrd, mld, milliarde, milliarden, milliard, milliards, miliardo, miliardi, miljard, bilhão,
    bilhões, млрд, миллиард, миллиарда, миллиардов
  1000000000000: trillion, tn, trn, billionen, billón, billones

scale_letters:
  1000: k
  1000000: m
  1000000000: b

multiples:
  1/2: halve, halved, halves, halving
  2: twice, double, doubled, doubles, doubling
  3: thrice, triple, tripled, triples, tripling, trebled
  4: quadruple, quadrupled, quadruples, quadrupling
  5: quintupled

vague_amounts: tens, dozens, hundreds, thousands, millions, billions, trillions

# What may stand before a sum, by the currency's code.
currency_signs:
  usd: $, us$, u.s.$
  eur: €
  gbp: £
  cad: c$, ca$
  aud: a$, au$
  nzd: nz$
  hkd: hk$
  sgd: s$
  brl: r$
  inr: ₹, rs, rs.
  rub: ₽
  krw: ₩
  cny: rmb

# Codes, and signs that are not taken for any code.
currencies: >
  aed, aud, brl, cad, chf, cny, czk, dkk, eur, gbp, hkd, huf, ils, inr, jpy, krw, mxn, ngn, nok, nzd, pln, rub, sek,
  sgd, uah, usd, zar, ¥, ₺, ₴, ₦, ₪, ₫, ₱, ฿, ₿

# Each unit with what may stand for it after a number, besides a currency's sign or code.
units:
  usd: dollar, dollars, us dollars, u.s. dollars, dólares
  eur: euro, euros
  gbp: pound, pounds, pounds sterling
  cad: canadian dollars
  aud: australian dollars
  nzd: new zealand dollars
  hkd: hong kong dollars
  sgd: singapore dollars
  jpy: yen
  cny: yuan, renminbi
  chf: swiss francs
  inr: rupee, rupees
  rub: roubles, rubles, rub
  peso: peso, pesos
  franc: franc, francs
  cent: cent, cents, ¢
  penny: p, pence
  "%": "%, percent, per cent, pct, prozent, pour cent, por ciento, per cento, por cento, procent"
  "‰": ‰, per mille
  percentage point: percentage point, percentage points, pp
  basis point: basis point, basis points, bps
  times: times, fold, x, ×
  km: km, kilometre, kilometres, kilometer, kilometers
  metre: m, metre, metres, meter, meters
  cm: cm, centimetre, centimetres, centimeter, centimeters
  mm: mm, millimetre, millimetres, millimeter, millimeters
  mile: mi, mile, miles
  foot: ft, foot, feet
  inch: inch, inches
  km2: km², km2, sq km, square kilometres, square kilometers
  m2: m², m2, sq m, square metres, square meters
  mi2: sq mi, square miles
  ft2: sq ft, square feet
  acre: acre, acres
  hectare: ha, hectare, hectares
  kg: kg, kilogram, kilograms, kilos
  gram: g, gram, grams
  mg: mg, milligram, milligrams
  lb: lb, lbs
  tonne: tonne, tonnes, metric tons
  ton: ton, tons
  litre: litre, litres, liter, liters
  gallon: gallon, gallons
  kw: kw, kilowatt, kilowatts
  mw: mw, megawatt, megawatts
  gw: gw, gigawatt, gigawatts
  mph: mph, miles per hour, miles an hour
  celsius: °c, ° c, degrees celsius, degrees c
  fahrenheit: °f, ° f, degrees fahrenheit, degrees f
  degree: °, degree, degrees
  am: a.m., a.m, am
  pm: p.m., p.m, pm
  second: seconds
  minute: minute, minutes
  hour: hour, hours
  day: day, days
  week: week, weeks
  month: month, months
  year: year, years
  decade: decade, decades

bounds_before:
  more than: >
    more than, over, above, exceeding, exceeded, exceeds, exceed, in excess of, greater than, higher than, upwards of,
    >, mehr als, über, plus de, más de
  at least: at least, no less than, no fewer than, not less than, minimum of, ≥, mindestens, au moins, al menos
  less than: less than, fewer than, lower than, under, below, <, weniger als, moins de, menos de
  up to: >
    up to, at most, no more than, not more than, maximum of, as many as, as much as, as high as, ≤, bis zu, jusqu'à,
    hasta
  nearly: nearly, almost, close to
  about: >
    about, around, approximately, approx, approx., roughly, some, circa, c., ca., estimated, ~, ≈, etwa, rund, environ

bounds_after:
  at least: or more, or above, or over, plus
  up to: or less, or fewer
  about: or so

changes: rose, risen, fell, fallen, grew, grown, increased, decreased, dropped, declined, climbed, jumped, up, down

# Names for a head count that may stand for one another.
head_counts: employees, workers, staff, people

# They give a calculated change its direction.
rising: rise, rises, rose, risen, grow, grows, grew, grown, increase, increases, increased, climbed, up

falling: fall, falls, fell, fallen, drop, dropped, decrease, decreased, decline, declined, shrank, down

# Payments add up over the years. A balance, such as a debt, does not.
payments: fined, paid, spent, received, donated, awarded, granted, invested, earned
