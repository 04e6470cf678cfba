from datetime import date

import pytest

TODAY = date(2024, 6, 1)
MINUTES = """# Site meeting

The boiler was inspected yesterday. The lift was serviced two weeks ago. The roof was not repaired last Friday.
The fire drill will take place next Tuesday. The generator pump failed on 2 March 2024.
The audit started on 8 January 2024 and finished on 19 January 2024. The car park must be resurfaced by 1 May 2024.
The alarm was tested on 1 February 2024. The alarm was tested on 1 March 2024. We log faults in Ledgerline.
"""
SOURCES = {
    "a.md": ("# Project Alder\n\nProject Alder launched on 27 February 2024. It uses Ledgerline and Quill.\n", {}),
    "b.md": ("# Project Birch\n\nProject Birch launched on March 5, 2024.\n", {}),
    "c.md": ("# Project Cedar\n\nProject Cedar was launched on 1 June 2021.\n", {}),
    "minutes.md": (MINUTES, {"effective_on": "2024-03-14"}),
    "dana.md": ("# People\n\nDana Cole joined the company on 5 May 2020 and left on 5 March 2022.\n", {}),
    "undated.md": ("# Note\n\nThe gate was painted yesterday.\n", {}),
    "d.md": ("# Depot\n\nThe Norvik depot opened on 1 March 2024.\n", {}),
    "e.md": ("# History\n\nThe Norvik depot opened on 3 March 2024.\n", {}),
    "rent.md": ("# Rent\n\nThe rent rose to £900 on 1 May 2022. The rent rose to £950 on 1 May 2023.\n", {}),
}
ANSWERS = {
    "When was the boiler inspected?": "2024-03-13",
    "On what date was the lift serviced?": "2024-02-29",
    "When is the fire drill?": "2024-03-19",
    "When did the audit end?": "2024-01-19",
    "When was the alarm last tested?": "2024-03-01",
    "How many days passed between the launch of Project Alder and the launch of Project Birch?": 7,
    "How many weeks were there between the launches of Alder and Birch?": 1,
    "How many months passed between Project Cedar's launch and Project Alder's launch?": 32,
    "How many years after Project Cedar launched did Project Birch launch?": 2,
    "How long after Project Alder did Project Birch launch?": 7,
    "How many days before Project Birch launched did Project Alder launch?": 7,
    "How many days between the start and end of the audit?": 11,
    "How many working days did the audit last?": 9,
    "How many days ago was the boiler inspected?": 80,
    "How many days are there from 1 January 2024 to 1 March 2024?": 60,
    "What date is 30 days after the launch of Project Alder?": "2024-03-28",
    "What is the date two weeks before Project Birch launched?": "2024-02-20",
    "What is one month after 31 January 2024?": "2024-02-29",
    "Which launched first, Project Birch or Project Alder?": "Project Alder",
    "Which project was launched most recently: Alder, Birch or Cedar?": "Birch",
    "Which came first, Project Birch or Project Cedar?": "Project Cedar",
    "Which project launched first?": "Project Cedar",
    "Did Project Alder launch before Project Birch?": "yes",
    "Was Project Cedar launched after Project Birch?": "no",
    "In what order did Alder, Birch and Cedar launch?": ["Cedar", "Alder", "Birch"],
    "How many sources mention Ledgerline?": 2,
    "In how many documents is Ledgerline mentioned?": 2,
    "Which documents mention both Ledgerline and Quill?": ["a.md"],
    "Which pages mention Quill or the boiler?": ["Project Alder", "Site meeting"],
    "How many months passed between Dana Cole joining and Dana Cole leaving?": 22,
    "Which happened first, the boiler inspection or the fire drill?": "boiler inspection",
    "How many sources mention Zorb?": 0,
    "What is the current rent?": 950,
    "What was the rent on 1 January 2023?": 900,
}


@pytest.mark.parametrize("question", ANSWERS)
def test_a_question_is_computed(computed, question):
    found = computed(question)
    assert found and found.value == ANSWERS[question]


@pytest.mark.parametrize(
    "question",
    [
        "When was the gate painted?",
        "When was the roof repaired?",
        "When did the generator fail?",
        "When was the car park resurfaced?",
        "When was the alarm tested?",
        "When was the boiler replaced?",
        "How long after Project Birch did Project Alder launch?",
        "Which launched first, Project Alder or Project Elm?",
        "How many days passed between the launch of Project Alder and the closure of Project Birch?",
        "How many sources mention Ledgerline in 2023?",
        "How many sources do not mention Ledgerline?",
        "What was the rent on 1 January 2020?",
    ],
)
def test_a_doubtful_question_is_not_computed(computed, question):
    assert computed(question) is None


def test_a_disputed_date_gives_each_outcome(computed):
    found = computed("How many days after Project Alder launched did the Norvik depot open?")
    assert (found.value, found.outcomes) == (None, [3, 5])
    assert computed("Did Project Alder launch before the Norvik depot opened?").value == "yes"
