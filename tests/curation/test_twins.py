"""Which words of like meaning the sources use for one thing."""

from collections import Counter

import pytest

from curation.compiler.topics import NameUsage
from curation.compiler.twins import possible_twins


def usage(text, title="Notes", source=1):
    forms = Counter({"topic" if text.islower() else "name": 5})
    places = {"sources": Counter({source: 5}), "titles": Counter({title: 5})}
    return NameUsage(text.lower(), spellings=Counter({text: 5}), forms=forms, **places)


@pytest.mark.parametrize(
    ("rarer", "commoner", "wanted"),
    [
        (usage("admin"), usage("administrator"), True),
        (usage("admin", source=2), usage("administrator"), False),
        (usage("auditor"), usage("audit"), False),
        (usage("cardholder"), usage("card"), False),
        (usage("SurfaceBook"), usage("Surface"), True),
        (usage("Chris"), usage("Christopher"), False),
        (usage("journey", "Booking travel"), usage("travel"), True),
        (usage("journey", "Journeys and travel"), usage("travel"), False),
        (usage("journey"), usage("travel"), False),
        (usage("tenant", "Guide for landlords"), usage("landlord"), False),
    ],
)
def test_likeness_needs_evidence_from_the_sources(rarer, commoner, wanted):
    assert bool(possible_twins([rarer, commoner])) is wanted
