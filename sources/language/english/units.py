"""Units and currencies. A unit maps to its base and to the exact number of bases in it."""

from decimal import Decimal

# Base, factor, names (any case; a plural in -s is implied), symbols (exact case). "_" stands for a space.
_UNITS = [
    ("second", "0.001", "millisecond", "ms"),
    ("second", "1", "second sec", "s 秒"),
    ("second", "60", "minute min", "分钟"),
    ("second", "3600", "hour hr", "h 小时"),
    ("second", "86400", "day calendar_day consecutive_day", "天"),
    ("second", "604800", "week wk calendar_week consecutive_week", ""),
    ("second", "1209600", "fortnight", ""),
    ("business day", "1", "business_day working_day work_day workday", ""),
    ("business hour", "1", "business_hour working_hour", ""),
    ("month", "1", "month calendar_month consecutive_month", "个月"),
    ("month", "12", "year yr calendar_year consecutive_year", ""),
    ("month", "120", "decade", ""),
    ("month", "1200", "century centuries", ""),
    ("g", "0.000001", "microgram mcg", "µg μg ug"),
    ("g", "0.001", "milligram mg", ""),
    ("g", "1", "gram gramme", "g"),
    ("g", "1000", "kilogram kilo kg", "公斤"),
    ("g", "1000000", "tonne metric_ton", ""),
    ("g", "28.349523125", "ounce oz", ""),
    # Sums of money are nearly always written with "£", so a pound in words is a weight.
    ("g", "453.59237", "pound lb", ""),
    ("m", "0.000000001", "nanometre nanometer", "nm"),
    ("m", "0.000001", "micrometre micrometer micron", "µm μm"),
    ("m", "0.001", "millimetre millimeter", "mm"),
    ("m", "0.01", "centimetre centimeter", "cm"),
    ("m", "1", "metre meter", "m 米"),
    ("m", "1000", "kilometre kilometer km", "公里"),
    ("m", "0.0254", "inch inches", ""),
    ("m", "0.3048", "foot feet ft", ""),
    ("m", "0.9144", "yard yd", ""),
    ("m", "1609.344", "mile", "mi"),
    ("m²", "1", "square_metre square_meter", "m² m2"),
    ("m²", "10000", "hectare", "ha"),
    ("m²", "1000000", "square_kilometre square_kilometer sq_km", "km² km2 平方公里"),
    ("m²", "0.09290304", "square_foot square_feet sq_ft", ""),
    ("m²", "4046.8564224", "acre", ""),
    ("m²", "2589988.110336", "square_mile sq_mi", ""),
    ("l", "0.000001", "microlitre microliter", "µl μl µL μL"),
    ("l", "0.001", "millilitre milliliter ml", "cc"),
    ("l", "0.01", "centilitre centiliter", "cl"),
    ("l", "0.1", "decilitre deciliter", "dl dL"),
    ("l", "1", "litre liter", "l L"),
    ("l", "1000", "cubic_metre cubic_meter", "m³ m3"),
    # These differ between countries.
    ("gallon", "1", "gallon", ""),
    ("pint", "1", "pint", ""),
    ("ton", "1", "ton", ""),
    ("byte", "1", "byte", ""),
    ("byte", "1e3", "kilobyte", "kB KB kb"),
    ("byte", "1e6", "megabyte", "MB mb"),
    ("byte", "1e9", "gigabyte", "GB gb"),
    ("byte", "1e12", "terabyte", "TB"),
    ("byte", "1024", "kibibyte", "KiB"),
    ("byte", "1048576", "mebibyte", "MiB"),
    ("byte", "1073741824", "gibibyte", "GiB"),
    ("byte", "1099511627776", "tebibyte", "TiB"),
    ("bit/s", "1e3", "kbps", ""),
    ("bit/s", "1e6", "mbps", ""),
    ("bit/s", "1e9", "gbps", ""),
    ("km/h", "1", "km/h kph kilometres_per_hour kilometers_per_hour", ""),
    ("km/h", "1.609344", "mph miles_per_hour miles_an_hour", ""),
    ("W", "1", "watt", "W"),
    ("W", "1e3", "kilowatt", "kW"),
    ("W", "1e6", "megawatt", "MW"),
    ("kWh", "1", "kwh kilowatt_hour", ""),
    ("V", "1", "volt", "V"),
    ("mmHg", "1", "mmhg mm_hg", ""),
    ("mmol", "1", "mmol millimole", ""),
    ("IU", "1", "international_unit", "IU"),
    ("%", "1", "percent per_cent pct", "% ％"),
    ("percentage point", "1", "percentage_point", ""),
    ("°C", "1", "celsius degree_celsius degrees_celsius degrees_centigrade degrees_c deg_c", "°C °_C ºC ℃"),
    ("°F", "1", "fahrenheit degree_fahrenheit degrees_fahrenheit degrees_f deg_f", "°F °_F ºF ℉"),
    ("°", "1", "degree", "°"),
]

_CURRENCIES = [
    ("USD", "1", "dollar us_dollar u.s._dollar", "美元"),
    ("USD", "0.01", "cent", "¢"),
    ("EUR", "1", "euro", "欧元"),
    ("GBP", "1", "pound_sterling pounds_sterling", ""),
    ("GBP", "0.01", "pence penny", "p"),
    ("JPY", "1", "yen", "円"),
    ("CNY", "1", "yuan", "元"),
    ("INR", "1", "rupee", ""),
    ("CHF", "1", "swiss_franc", ""),
]

# Written before or after the number.
CURRENCY_SIGNS = {
    "$": "USD",
    "US$": "USD",
    "C$": "CAD",
    "CA$": "CAD",
    "A$": "AUD",
    "AU$": "AUD",
    "NZ$": "NZD",
    "HK$": "HKD",
    "S$": "SGD",
    "R$": "BRL",
    "€": "EUR",
    "£": "GBP",
    "¥": "JPY",
    "₹": "INR",
    "Rs": "INR",
    "Rs.": "INR",
    "₩": "KRW",
    "₽": "RUB",
    "RMB": "CNY",
} | {
    code: code for code in "USD EUR GBP JPY CNY INR CHF CAD AUD NZD HKD SGD BRL KRW RUB SEK NOK DKK PLN ZAR MXN".split()
}
CURRENCIES = frozenset(CURRENCY_SIGNS.values())

NAMES = {
    name.replace("_", " ") + plural: (base, Decimal(factor))
    for base, factor, names, _ in _UNITS + _CURRENCIES
    for name in names.split()
    for plural in ("", "s")
}
SYMBOLS = {
    symbol.replace("_", " "): (base, Decimal(factor))
    for base, factor, _, symbols in _UNITS + _CURRENCIES
    for symbol in symbols.split()
} | {sign: (code, Decimal(1)) for sign, code in CURRENCY_SIGNS.items()}

DURATIONS = frozenset({"second", "month", "business day", "business hour"})
