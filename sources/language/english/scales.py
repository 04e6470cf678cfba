"""How a table says that its figures are thousands or millions, and which side of an account an amount is on."""

NAMES = {10**3: "thousands", 10**5: "lakhs", 10**6: "millions", 10**7: "crores", 10**9: "billions"}
# These are scales only beside a currency: "(m)" alone is a length.
SHORT = {"k": 10**3, "000": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "mio": 10**6, "b": 10**9, "bn": 10**9}
CURRENCY_NAMES = {"pounds": "GBP", "sterling": "GBP", "canadian dollars": "CAD", "australian dollars": "AUD"}
ONLY_ROUNDS = r"\bnearest $"
EXCEPT = r"\b(?:except|excluding|other than|apart from)\b"
OF_EVERY_TABLE = r"\ball (?:\w+ )?(?:figures|amounts|values|numbers|sums|tables)\b|\b(?:throughout|unless|tables)\b"
OF_THE_TABLE_ABOVE = r"^(?:notes?\b|source\b|[*†])|\babove\b"
OF_THE_TABLE_BELOW = r"\b(?:below|following)\b|:$"

# The names of columns and rows that a table's scale does not apply to.
NEVER_SCALED = r"%|\b(?:per(?! (?:year|annum|month|quarter|week))|percent(?:age)?|eps|ratio)\b"
NEVER_SCALED_COLUMN = (
    r"\b(?:rate|price|rank|age|notes?|score|index)$|^(?:(?:fiscal |financial )?year|month|quarter|week|day|#|no\.?)$"
)
COUNTS = (
    r"\b(?:number of|no\. of|head ?count|count|ftes?|qty|quantity)\b"
    r"|\b(?:staff|employees|people|units(?: sold)?|hours|days|sites|stores|beds|customers|patients|orders"
    r"|visits|admissions|appointments|cases)$"
)
COUNTED_ROW = r"\b(?:number of|no\. of|head ?count|ftes?)\b"
MONEY = (
    r"\b(?:amount|cost|value|fee|spend|expense|expenditure|total|revenue|sale|income|profit|loss|budget|actual|forecast"
    r"|variance|turnover|tax|balance)"
)

DEBIT, CREDIT = "Dr", "Cr"
# What a column of sides holds, and what it may be called.
SIDES = dict.fromkeys(("dr", "db", "debit", "d"), DEBIT) | dict.fromkeys(("cr", "credit", "c"), CREDIT)
NAMES_A_SIDE = r"^(?:(?:dr|cr|debits?|credits?|d|c|or|side)[\W_]*){1,3}(?:ind(?:icator)?|flag|type|code)?$"
NAMES_A_WAY_TO_PAY = r"\b(?:cards?|method|mode|tender|funding|(?:paid|pay|payment) (?:by|with|type))\b|^payment$"
