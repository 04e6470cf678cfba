"""A few small documents that repeat, reword and contradict each other."""

TITLES = {
    "rule.md": "Parking Rule",
    "amendment.md": "Amendment 1 to the Parking Rule",
    "notes.md": "Site notes",
    "more/notes.md": "Site notes",
}
# What an edition may be called instead. Some are other documents' titles, or those that editors and topics choose.
LATER_TITLES = ["Parking Rule of 2027", "Site guide", "Site notes", "Parking Rule", "Permits", "Harbour Clinic"]
# Only its own document ever has each of these, so an erasure must leave no trace of it.
SECRETS = {
    "rule.md": "Wardens carry a purple whistle.",
    "amendment.md": "Bicycles hang beside the boiler.",
    "notes.md": "Gardeners water the ferns at dawn.",
    "more/notes.md": "Swallows nest under the canopy.",
}
# A document says at most one thing about each subject, and a sentence can conflict only within its subject.
SUBJECTS = {
    "permits": ["Permits are renewed in Voyagent every 30 days.", "Permits are renewed in Voyagent every 90 days."],
    "beds": ["Harbour Clinic has 42 beds.", "Harbour Clinic has 48 beds.", "Harbour Clinic now has 42 beds."],
    "contractors": ["Contractors may use the car park.", "Contractors may not use the car park."],
    "steps": ["## Steps\n\n1. Sign in to Voyagent.\n2. Choose a bay.", "## Steps\n\n1. Choose a bay."],
}
TYPED = [
    "Permits are renewed in Voyagent every 60 days.",
    "Harbour Clinic has 48 beds.",
    "Harbour Clinic has 50 beds.",
    "Visitors report to Harbour Clinic on arrival.",
]
# One character apart from the first. The last differs only in typography.
TARIFFS = [
    f"Tariffs are the {rule}."
    for rule in ("cafe's rate * 2", "cafe's rate / 2", "café's rate * 2", "cafe's rate * 2²", "cafe’s rate * 2")
]
# Each is a rewording of the others.
SIGNS = ["Signs are a dark color.", "Signs are a dark colour.", "Signs are a dark colour!"]
NEW_TITLES = ["Parking", "Permits", "Harbour Clinic", "Site notes"]
DAYS = ["2020-01-01", "2023-01-01", "2099-01-01"]
DAYS_BETWEEN = ["2019-01-01", "2021-01-01", "2024-01-01", "2100-01-01"]


def write(name, random, title=None):
    facts = [random.choice([*variants, ""]) for variants in SUBJECTS.values()]
    return "\n\n".join([f"# {title or TITLES[name]}", SECRETS[name], *filter(None, facts)])


def subject_of(sentence):
    return next((subject for subject in (*SUBJECTS, "tariffs", "signs") if subject in sentence.lower()), sentence)
