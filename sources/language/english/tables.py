"""What people call a table's columns."""

# In the singular. Each says what kind of thing stands below it, and is seldom such a thing itself.
COLUMN_NOUNS = frozenset(
    "abbreviation action activity address allowance amount answer approver benefit budget category charge comment "
    "condition consequence contact control cost count date day deadline definition department description detail "
    "dosage dose duration duty email entitlement equipment evidence example explanation extension fee frequency hazard "
    "hour impact instruction item job length limit location meaning measure method mitigation name note number outcome "
    "owner penalty period person phone position price priority purpose quantity question rate reason requirement "
    "response responsibility responsible result retention revenue risk role rule salary sale sanction severity size "
    "status storage target task telephone temperature term threshold time timescale title total treatment type unit "
    "use value weight".split()
)
ASKS = frozenset("who what when where why how".split())
# A form opens with one of these, and its value may be any phrase: "Subject | Notice period".
FORM_LABELS = frozenset("title subject owner author department document policy re from to approver".split())
