"""The words of questions that can be computed, and of the tables and dates that answer them."""

from sources.language.english.lists import word_set


def _phrases(text: str) -> list[str]:
    return [phrase.strip() for phrase in text.split(",")]


# They change nothing that is asked. Modals are not among them: "how many can" asks for a rule.
FILLERS = word_set(
    "a an the all any every of in on at for from to with within across among is are was were be been has have had "
    "having do does did will there that whose where we our us i me my you it its their they s please currently now "
    "still exist listed recorded shown logged table sheet spreadsheet dated marked as belong belongs belonging "
    "located based work works working placed made come comes due both either up"
)
ROW_NOUNS = word_set("row rows entry entries record records item items line lines one ones")

# A role, then its meaning, then a word for the column that it implies.
PHRASES: dict[str, tuple[str, str, str]] = {
    phrase: (role, meaning, implied)
    for role, meaning, implied, phrases in [
        ("which", "", "", "which, what, tell me, give me, calculate, compute, find, work out"),
        ("who", "", "", "who"),
        ("when", "", "", "when"),
        ("list", "", "", "list, list of, show, show me, name, enumerate, give me a list of"),
        ("count", "", "", "how many, number of, count, count of, count the number of"),
        ("how much", "", "", "how much, how much money"),
        ("share", "", "", "percentage of, percent of, share of, proportion of"),
        ("sum", "", "", "total, sum, sum up, add up, combined, altogether, in total, in all, overall, grand total"),
        ("average", "mean", "", "average, mean, avg, on average"),
        ("average", "median", "", "median"),
        ("distinct", "", "", "different, distinct, unique, separate"),
        ("group", "", "", "per, by, each, grouped by, broken down by"),
        ("period", "year", "", "year, years"),
        ("period", "quarter", "", "quarter, quarters"),
        ("period", "month", "", "month, months"),
        ("extreme", "high", "", "highest, largest, biggest, greatest, maximum, max, top"),
        ("extreme", "low", "", "lowest, smallest, minimum, min, bottom"),
        ("extreme", "high", "many", "most, most common, most frequent, most often, commonest"),
        ("extreme", "low", "many", "least, fewest, least common, least frequent"),
        ("extreme", "high", "cost", "most expensive, dearest, costliest, priciest, most costly, most valuable"),
        ("extreme", "low", "cost", "cheapest, least expensive, least costly, least valuable"),
        ("extreme", "high", "weight", "heaviest"),
        ("extreme", "low", "weight", "lightest"),
        ("extreme", "high", "length", "longest"),
        ("extreme", "low", "length", "shortest"),
        ("extreme", "high", "age", "oldest"),
        ("extreme", "low", "age", "youngest"),
        ("extreme", "high", "date", "latest, last, newest, most recent, most recently"),
        ("extreme", "low", "date", "earliest, first"),
        ("test", "above", "", "over, above, more than, greater than, higher than, larger than, bigger than, >"),
        ("test", "above", "", "exceed, exceeds, exceeded, exceeding, in excess of"),
        ("test", "below", "", "under, below, less than, fewer than, lower than, smaller than, <"),
        ("test", "at_least", "", "at least, no less than, no fewer than, greater than or equal to, > =, ≥"),
        ("test", "at_most", "", "at most, no more than, up to, less than or equal to, < =, ≤"),
        ("test", "is", "", "exactly, equal to, equals, equal, =, during"),
        ("test", "between", "", "between"),
        ("test", "above", "date", "after, later than"),
        ("test", "below", "date", "before, earlier than, prior to"),
        ("test", "at_least", "date", "since, on or after, in or after, no earlier than"),
        ("test", "at_most", "date", "until, on or before, in or before, no later than"),
        ("test", "above", "cost", "more expensive than, dearer than"),
        ("test", "below", "cost", "cheaper than, less expensive than"),
        ("test", "above", "age", "older than"),
        ("test", "below", "age", "younger than"),
        ("test", "above", "weight", "heavier than"),
        ("test", "below", "weight", "lighter than"),
        ("test", "above", "length", "longer than"),
        ("test", "below", "length", "shorter than"),
        ("bound", "at_least", "", "or more, or above, or over, or higher, or greater, and above, and over, or older"),
        ("bound", "at_least", "", "or later, or after, onwards, onward"),
        ("bound", "at_most", "", "or less, or fewer, or below, or under, or lower, and under, or earlier, or before"),
        ("not", "", "", "not, no, non, without, outside, except, excluding, other than, apart from, neither, not yet"),
        ("not", "", "", "aren t, isn t, don t, doesn t, didn t, weren t, wasn t, haven t, hasn t, not counting"),
        ("blank", "", "", "blank, empty, missing"),
        ("current", "", "", "current, present"),
        ("and", "", "", "and, but"),
        ("or", "", "", "or, nor"),
    ]
    for phrase in _phrases(phrases)
}
# Roles that make a question worth trying against a table, and words that show it asks for something else.
ASKS_OF_A_TABLE = word_set("list count share sum average extreme current") | {"how much"}
ASKS_FOR_PROSE = word_set("why how can could may might must should would if")

MONEY = word_set("amount cost price value worth fee spend spending expenditure charge total pay")
PEOPLE = word_set("people person staff employee worker personnel colleague")
# Words that can stand for each other, when the very word is not there.
KINDRED = (
    MONEY,
    PEOPLE,
    word_set("salary pay earn earnings wage"),
    word_set("quantity qty units"),
    word_set("supplier vendor"),
    word_set("customer client"),
    word_set("department dept"),
    word_set("weight weigh mass"),
    word_set("length duration distance term"),
    word_set("expire expiry expiration"),
    word_set("bear birth"),
    word_set("die death"),
    word_set("hire join"),
    word_set("own owner"),
    word_set("manage manager"),
    word_set("supply supplier"),
    word_set("assign assignee"),
    word_set("start begin commence"),
    word_set("end finish complete completion"),
    word_set("close closure"),
    word_set("deliver delivery"),
    word_set("sign signature"),
    word_set("publish publication"),
    word_set("sell sale"),
    word_set("arrive arrival"),
    word_set("depart departure"),
    word_set("approve approval"),
    word_set("submit submission"),
)
BASE_FORMS = dict(
    pair.split("/")
    for pair in """
    began/begin begun/begin born/bear bought/buy built/build came/come gave/give given/give went/go gone/go held/hold
    left/leave lost/lose made/make met/meet paid/pay ran/run sent/send sold/sell spent/spend took/take taken/take
    won/win wrote/write written/write got/get saw/see seen/see broke/break broken/break fell/fall rose/rise
    """.split()
)

# What a column's name can do without: "Renewal date" is asked for as "renewal".
COLUMN_SUFFIXES = word_set("id name no number code ref reference date on at by")
IDENTIFIERS = word_set("id no number code ref reference phone zip postcode")
# Things that outlast a row. "How many customers" counts each once, while "how many trips" counts rows.
ENTITIES = PEOPLE | word_set(
    "customer client supplier vendor company region country city department team site office owner manager patient "
    "student author product category project name"
)
ROLES = PEOPLE | word_set("name customer client owner manager patient student author member assignee lead supplier")
COUNTED_COLUMNS = word_set("quantity qty units count number hours days age year")
# A row with one of these stands for several things, so counting rows would not count the things.
TALLIES = word_set("count headcount number fte")
STOCKS = TALLIES | word_set("quantity qty units stock")
# The date of the row itself, as against a deadline that it records.
OWN_DATES = word_set(
    "date day year month created opened issued raised received reported ordered purchased placed hired joined"
)
EFFECTIVE_DATES = word_set("effective from since valid changed")
OPPOSED_COLUMNS = {"from": word_set("to destination recipient arrival"), "to": word_set("from origin sender departure")}

BLANKS = frozenset({"", "-", "--", "–", "—", "?", "n/a", "n.a.", "null", "nan", "tbd", "tbc"})
YES, NO = word_set("yes y true ✓ ✔"), word_set("no n false ✗")
TOTAL = r"(?:(?:grand|overall|running) )?(?:sub[- ]?)?totals?|sum|overall|average"
SURELY_A_TOTAL = rf"(?:{TOTAL})(?: ?[:(].*| (?:for|of) .*)?|.*\b(?:sub[- ]?total|grand total)\b.*"

# They say that something took place, and nothing more.
LIGHT_WORDS = word_set(
    "date day happen happened happens occur occurred occurs took take takes place held due first last"
)
# After a verb, they leave the event as it is: "joined the company", "opened its doors".
LIGHT_OBJECTS = word_set("company firm organisation organization doors")
# Beside a date, they make it a limit or a plan and not the day itself.
INEXACT_BEFORE_DATE = word_set("before after by until till since from between to around about than of every each")
UNCERTAIN = word_set("if unless may might could would should must planned expected supposed scheduled postponed")
CLAUSE_BREAK = r"[;.!?](?=\s|$)|\b(?:and|but|then|while|when|after|before|which|who|because|although|whereas)\b"
CHANGES = word_set("raised rose increased lowered fell reduced cut decreased changed set became moved revised")
NEAR_DAYS = {
    "the day before yesterday": -2,
    "the day after tomorrow": 2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tomorrow": 1,
}
# In a table's name, these make the word beside them the name of its rows.
LISTS = frozenset(
    "list register log inventory directory catalogue catalog roster ledger tracker data export table".split()
)

# In the name of a file or a sheet, these tell one version of a table from another, and one period from another.
PERIOD_MARK = (
    r"\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?|q[1-4]|h[12]|(?:week|wk|w) ?\d\d?|(?:fy ?)?(?:19|20)\d\d(?: ?[01]\d)?|fy ?\d\d)\b"
)
VERSION_MARK = (
    r"\b(?:(?:v|ver|version|rev|revision) ?\d+(?: \d\b)*|draft|final|latest|superseded|backup|copy(?: of)?"
    r"|original|previous|old|new"
    # The date after one of these is that of the change, and not the period that the table covers.
    rf"|(?:revised|updated|amended|corrected|restated)(?:(?: \d\d?)? (?:{PERIOD_MARK}))*)\b"
)
# A table with one of these in its name holds every row, of which others may show some.
WHOLES = word_set("all master combined consolidated full")
# The figures of one period add to those of the next. Levels, which say how things stand, never do.
FLOWS = word_set(
    "amount cost spend spending expense expenditure sales sold revenue income paid payment charge fee total hours "
    "units quantity qty visits"
)
LEVELS = word_set(
    "balance budget forecast estimate plan salary rate headcount fte stock inventory register snapshot cumulative ytd"
)
# Columns that may differ throughout between two versions of a table.
STATES = word_set("status state stage version revision scenario updated modified exported note notes comment comments")
# The column that holds the labels which stood among a table's rows takes the first of these names that is free.
GROUP_COLUMNS = ("Group", "Section", "Heading")
GROUP_NOUNS = word_set("office department division branch region section category team staff phase")
