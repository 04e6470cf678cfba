"""Contracts from one template, as a legal team would import them. The same seed gives the same files."""

import random
from datetime import date, timedelta

FIRST_WORDS = (
    "Alder Birch Cedar Dunmore Elmfield Fenwick Garnet Halden Ivory Juniper Kestrel Larch Marlow Norcott Orwell"
)
SECOND_WORDS = "Bay Bridge Castle Cross Field Gate Grove Harbour Hill Lake Mill Park Point Ridge Vale"
TRADES = "Analytics Catering Cleaning Consulting Couriers Engineering Facilities Logistics Security Software"
SURNAMES = "Abara Bennett Costa Dhillon Eriksen Fraser Gupta Hughes Ito Jansen Kowalski Lindqvist Moreau Novak Okafor"
GIVEN_NAMES = "Alice Bruno Chloe Daniel Elena Farid Grace Henry Imogen Jonas Keira Louis Maya Nikhil Olivia"

TEMPLATE = {
    "Parties": [
        "This Agreement is made between Northwind Health Ltd (the Customer) and {party} (the Supplier).",
        "The contract number is {number}.",
        "The Supplier's account manager is {manager}.",
    ],
    "Term": [
        "This Agreement starts on {start}.",
        "The initial term is {term} months.",
        "This Agreement renews automatically unless either party objects in writing.",
    ],
    "Services": [
        "The Supplier must perform the Services with reasonable skill and care.",
        "The Supplier must follow the Customer's site rules while on its premises.",
        "The Supplier may not subcontract the Services without written consent.",
        "The Supplier must respond to a critical incident within {response} hours.",
    ],
    "Fees": [
        "The Customer must pay an annual fee of ${fee:,}.",
        "The Customer must pay each invoice within {payment} days.",
        "Late payments bear interest at {interest}% a year.",
        "All fees are stated without sales tax.",
        "Expenses must be approved in advance.",
    ],
    "Confidentiality": [
        "Each party must keep the other's confidential information secret.",
        "Confidential information may be disclosed where the law requires it.",
        "The duty of confidence lasts for 5 years after termination.",
    ],
    "Data protection": [
        "The Supplier must process personal data only on the Customer's instructions.",
        "The Supplier must report a data breach within 48 hours.",
        "The Supplier must delete all personal data when this Agreement ends.",
    ],
    "Liability": [
        "The Supplier's total liability is capped at ${cap:,}.",
        "Neither party is liable for indirect loss.",
        "Nothing in this Agreement limits liability for fraud.",
        "The Supplier must hold insurance of at least ${insurance:,}.",
    ],
    "Termination": [
        "Either party may terminate this Agreement by giving {notice} days' written notice.",
        "Either party may terminate at once if the other becomes insolvent.",
        "The Supplier must return all equipment on termination.",
    ],
    "General": [
        "This Agreement is governed by the law of {law}.",
        "Changes to this Agreement must be made in writing.",
        "Neither party may assign its rights without consent.",
        "This Agreement is the entire agreement between the parties.",
    ],
}


def contracts(count: int, seed: int = 0) -> dict[str, str]:
    """File name to text. A shorter run is the start of a longer one."""
    return {f"contract-{at + 1:04}.md": contract(terms(at, seed)) for at in range(count)}


def terms(at: int, seed: int = 0) -> dict[str, object]:
    """What one contract fills in. Some terms take one of a few values, and some are its own."""
    chance = random.Random(f"{seed}/{at}")
    start = date(2021, 1, 1) + timedelta(days=chance.randrange(1500))
    return {
        "party": " ".join([*(chance.choice(words.split()) for words in (FIRST_WORDS, SECOND_WORDS, TRADES)), "Ltd"]),
        "manager": " ".join(chance.choice(words.split()) for words in (GIVEN_NAMES, SURNAMES)),
        "number": 10_001 + at,
        "start": f"{start.day} {start:%B %Y}",
        "term": chance.choice([12, 24, 36]),
        "response": chance.choice([2, 4, 8]),
        "fee": chance.randrange(10_000, 900_000, 50),
        "payment": chance.choice([14, 30, 45, 60]),
        "interest": chance.choice([2, 4, 8]),
        "cap": chance.randrange(100_000, 5_000_000, 1000),
        "insurance": chance.choice([1_000_000, 2_000_000, 5_000_000]),
        "notice": chance.choice([30, 60, 90, 120, 180]),
        "law": chance.choice(["England", "Scotland", "Ireland"]),
    }


def contract(filled_in: dict[str, object], *, title: str = "Master Services Agreement", numbered: bool = True) -> str:
    blocks = [f"# {title.format(**filled_in)}"]
    for section, (heading, clauses) in enumerate(TEMPLATE.items(), 1):
        blocks.append(f"## {section}. {heading}" if numbered else f"## {heading}")
        texts = [clause.format(**filled_in) for clause in clauses]
        blocks += [f"{section}.{at} {text}" for at, text in enumerate(texts, 1)] if numbered else [" ".join(texts)]
    return "\n\n".join(blocks) + "\n"
