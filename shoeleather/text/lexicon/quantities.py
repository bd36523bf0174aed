"""Words for numbers, units and bounds. Scales, currencies and percentages cover several languages."""

from shoeleather.text.lexicon import labelled, words


def _counted(listing: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * place for place, word in enumerate(listing.split())}


ONES = _counted("zero one two three four five six seven eight nine", 0)
TEENS = _counted("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
TENS = _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
ORDINALS = (
    _counted("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth", 1)
    | _counted("fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth", 14)
    | _counted("twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth hundredth", 20, 10)
)
DENOMINATORS = {word: value for word, value in ORDINALS.items() if value > 2} | {"half": 2, "quarter": 4}

SCALES = {
    word: value
    for value, listing in {
        12: "dozen",
        100: "hundred",
        10**3: "thousand tausend mille тыс тысяч тысячи 千",
        10**4: "万 萬",
        10**5: "lakh lakhs",
        10**6: """million mn mln mio millionen millions millón millones milione milioni milhão milhões miljoen млн
                  миллион миллиона миллионов""",
        10**7: "crore crores",
        10**8: "亿 億",
        10**9: """billion bn bln mrd mld milliarde milliarden milliard milliards miliardo miliardi miljard bilhão
                  bilhões млрд миллиард миллиарда миллиардов""",
        10**12: "trillion tn trn billionen billón billones",
    }.items()
    for word in words(listing)
}
SCALE_LETTERS = {"k": 10**3, "m": 10**6, "b": 10**9}

MULTIPLES = labelled(
    {
        "1/2": "halve halved halves halving",
        "2": "twice double doubled doubles doubling",
        "3": "thrice triple tripled triples tripling trebled",
        "4": "quadruple quadrupled quadruples quadrupling",
        "5": "quintupled",
    }
)
VAGUE_AMOUNTS = words("tens dozens hundreds thousands millions billions trillions")

_CURRENCY_CODES = words("""
    usd eur gbp jpy cny chf cad aud nzd hkd sgd inr rub brl mxn zar sek nok dkk pln czk huf krw aed ngn uah ils
""")
_CURRENCY_SIGNS = {
    "usd": "$ us$ u.s.$",
    "eur": "€",
    "gbp": "£",
    "cad": "c$ ca$",
    "aud": "a$ au$",
    "nzd": "nz$",
    "hkd": "hk$",
    "sgd": "s$",
    "brl": "r$",
    "inr": "₹ rs rs.",
    "rub": "₽",
    "krw": "₩",
    "cny": "rmb",
}
CURRENCIES_BEFORE = (
    labelled(_CURRENCY_SIGNS) | {code: code for code in _CURRENCY_CODES} | {sign: sign for sign in "¥₺₴₦₪₫₱฿₿"}
)
UNITS_AFTER = (
    {sign: unit for sign, unit in CURRENCIES_BEFORE.items() if sign != "rub"}
    | labelled(
        {
            "usd": "dollar dollars us_dollars u.s._dollars dólares",
            "eur": "euro euros",
            "gbp": "pound pounds pounds_sterling",
            "cad": "canadian_dollars",
            "aud": "australian_dollars",
            "nzd": "new_zealand_dollars",
            "hkd": "hong_kong_dollars",
            "sgd": "singapore_dollars",
            "jpy": "yen",
            "cny": "yuan renminbi",
            "chf": "swiss_francs",
            "inr": "rupee rupees",
            "rub": "roubles rubles rub",
            "peso": "peso pesos",
            "franc": "franc francs",
            "cent": "cent cents ¢",
            "penny": "p pence",
            "%": "% percent per_cent pct prozent pour_cent por_ciento per_cento por_cento procent",
            "‰": "‰ per_mille",
            "percentage point": "percentage_point percentage_points pp",
            "basis point": "basis_point basis_points bps",
            "times": "times fold x ×",
        }
    )
    | labelled(
        {
            "km": "km kilometre kilometres kilometer kilometers",
            "metre": "m metre metres meter meters",
            "cm": "cm centimetre centimetres centimeter centimeters",
            "mm": "mm millimetre millimetres millimeter millimeters",
            "mile": "mi mile miles",
            "foot": "ft foot feet",
            "inch": "inch inches",
            "km2": "km² km2 sq_km square_kilometres square_kilometers",
            "m2": "m² m2 sq_m square_metres square_meters",
            "mi2": "sq_mi square_miles",
            "ft2": "sq_ft square_feet",
            "acre": "acre acres",
            "hectare": "ha hectare hectares",
            "kg": "kg kilogram kilograms kilos",
            "gram": "g gram grams",
            "mg": "mg milligram milligrams",
            "lb": "lb lbs",
            "tonne": "tonne tonnes metric_tons",
            "ton": "ton tons",
            "litre": "litre litres liter liters",
            "gallon": "gallon gallons",
            "kw": "kw kilowatt kilowatts",
            "mw": "mw megawatt megawatts",
            "gw": "gw gigawatt gigawatts",
            "mph": "mph miles_per_hour miles_an_hour",
            "celsius": "°c °_c degrees_celsius degrees_c",
            "fahrenheit": "°f °_f degrees_fahrenheit degrees_f",
            "degree": "° degree degrees",
            "am": "a.m. a.m am",
            "pm": "p.m. p.m pm",
            "second": "seconds",
        }
    )
    | {unit + s: unit for unit in words("minute hour day week month year decade") for s in ("", "s")}
)

BOUNDS_BEFORE = labelled(
    {
        "more than": """more_than over above exceeding exceeded exceeds exceed in_excess_of greater_than higher_than
                        upwards_of > mehr_als über plus_de más_de""",
        "at least": "at_least no_less_than no_fewer_than not_less_than minimum_of ≥ mindestens au_moins al_menos",
        "less than": "less_than fewer_than lower_than under below < weniger_als moins_de menos_de",
        "up to": """up_to at_most no_more_than not_more_than maximum_of as_many_as as_much_as as_high_as ≤ bis_zu
                    jusqu'à hasta""",
        "nearly": "nearly almost close_to",
        "about": "about around approximately approx approx. roughly some circa c. ca. estimated ~ ≈ etwa rund environ",
    }
)
BOUNDS_AFTER = labelled({"at least": "or_more or_above or_over plus", "up to": "or_less or_fewer", "about": "or_so"})

CHANGES = words("rose risen fell fallen grew grown increased decreased dropped declined climbed jumped up down")
# Names for a head count that may stand for one another.
HEAD_COUNTS = words("employees workers staff people")
