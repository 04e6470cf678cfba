"""Ways to write one name."""

# British to American, for a folded word in the singular.
SPELLINGS = (
    (r"(?<=\w{3})([iy])s(?=(?:e|ed|er|ing|ation|ational)$)", r"\1z"),
    (r"(?<=col|lab|behavi|fav|hon|neighb|harb|hum|flav|vap|od|tum)our", "or"),
    (r"(?<=cent|met|lit|theat|fib)re$", "er"),
    (r"(?<=licen|defen|offen)ce$", "se"),
    (r"(?<=trave|cance|labe|mode|counse|fue)ll(?=ed|er|or|ing)", "l"),
    (r"(?<=enro|fulfi|insta)ll(?=ment|$)", "l"),
    (r"(?<=^p|^h|^an|^gyn|^orthop|^leuk)ae", "e"),
    (r"(?<=catalog|dialog)ue$", ""),
    (r"(?<=program)me$", ""),
    (r"(?<=judg|acknowledg)e(?=ment)", ""),
)
LEGAL_FORMS = frozenset("ltd limited inc incorporated corp corporation llc llp plc gmbh".split())
# What a file manager or a hurried author adds to a copy.
COPY_MARK = r"^copy of |\s*(?:\((?:copy|final)\)|[-–—] (?:copy|final))$"
