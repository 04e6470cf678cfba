from datetime import date

import pytest

TODAY = date(2025, 6, 1)
CONTRACTS = """Contract,Region,Supplier,Amount,Renewal date,Signed
K-1,North,Acme Ltd,100,2025-01-15,yes
K-2,North,Borg,900,2025-03-15,no
K-3,South,Acme Ltd,1200,2025-03-20,yes
K-4,East,Total Energies,300,2025-07-01,yes
K-5,north,,500,2026-02-01,no
Total,,,3000,,
"""
STAFF = """# Staff

| Name | Department | Salary | Age | Hire date | Bonus |
|---|---|---|---|---|---|
| Ann Lee | IT | £52,000 | 41 | 3 March 2019 | 5% |
| Bo Chan | Sales | £38,000 | 29 | 1 June 2022 | 10% |
| Cy Diaz | Sales | £45,000 | 35 | 9 May 2021 | n/a |
"""
SOURCES = {
    "contracts.csv": (CONTRACTS, {}),
    "staff.md": (STAFF, {}),
    "fares.csv": ("Trip,Cost\nAirport taxi,40\nAirport taxi,40\nFerry,15\n", {}),
    "parcels.csv": ("Parcel,Weight,Postage\nP1,2 kg,$5\nP2,500 g,€7\nP3,1.5 kg,$6\n", {}),
    "prices.csv": ("Product,Price,Effective from\nWidget,4,2024-01-01\nWidget,5,2025-01-01\nWidget,6,2026-01-01\n", {}),
    "stock.csv": ("Part,Quantity\nBolt,40\nBolt,5\nNut,9\n", {}),
    "elm.md": ("# Elm Depot\n\n## Opening hours\n\n| Day | Opens |\n|---|---|\n| Monday | 8 |\n| Friday | 9 |\n", {}),
    "vans.md": ("# Vans\n\n## Service dates\n\n| Garage | Miles |\n|---|---|\n| Holt | 8 |\n| Rye | 9 |\n", {}),
    "order-register.csv": ("Buyer,Crates\nHolt,3\nHolt,4\nRye,1\n", {}),
    "volunteers.csv": ("Town,Headcount\nLeeds,12\nYork,7\n", {}),
    "leave.md": ("# Leave\n\n| Grade | Days |\n|---|---|\n| Junior | 25 |\n| Senior | 30 |\n", {}),
    "clinics.md": ("# Clinics\n\nWe run 14 clinics.\n\n| Clinic | Beds |\n|---|---|\n| Elm | 4 |\n| Oak | 6 |\n", {}),
}


def groups(*pairs):
    return [{"name": name, "value": value} for name, value in pairs]


ANSWERS = {
    "How many contracts are there?": 5,
    "How many contracts are in the North region?": 3,
    "Number of contracts in north": 3,
    "How many North contracts do we have?": 3,
    "How many contracts are not in the North region?": 2,
    "How many contracts aren't in North or South?": 1,
    "How many contracts in the North have an amount over 400?": 2,
    "How many contracts have an amount of at least 900?": 2,
    "How many contracts are worth 900 or more?": 2,
    "How many contracts are over $1,000?": 1,
    "How many contracts have an amount over 2000?": 0,
    "How many contracts have an amount between 300 and 900?": 3,
    "How many contracts have an amount above 100 and below 900?": 2,
    "How many contracts renew before March 2025?": 1,
    "How many contracts renew after 15 March 2025?": 3,
    "How many contracts renew in 2025?": 4,
    "How many contracts renew in Q1 2025?": 3,
    "How many contracts renew next month?": 1,
    "How many contracts renew between February and July 2025?": 3,
    "How many contracts have no supplier?": 1,
    "How many contracts are signed?": 3,
    "How many contracts are not signed?": 2,
    "How many contracts are with Total Energies?": 1,
    "How many different suppliers are there?": 3,
    "How many regions are there?": 3,
    "What percentage of contracts are in the North?": 60,
    "What is the total amount of all contracts?": 3000,
    "What's the total value of contracts with Acme Ltd?": 1300,
    "What is the sum of the amounts in the North region?": 1500,
    "What is the average amount of contracts in the North region?": 500,
    "What is the median contract amount?": 500,
    "What is the lowest amount?": 100,
    "What is the highest contract amount in the North?": 900,
    "Which contract has the lowest amount?": "K-1",
    "What is the largest contract?": "K-3",
    "Which contract renews first?": "K-1",
    "Which contract has the latest renewal date?": "K-5",
    "When is the earliest renewal?": "2025-01-15",
    "What are the top 2 contracts by amount?": ["K-3", "K-2"],
    "Which three contracts have the lowest amounts?": ["K-1", "K-4", "K-5"],
    "Which region has the most contracts?": "North",
    "Which region has the highest total amount?": "North",
    "Which region has the highest average amount?": "South",
    "Which month has the most contracts?": "2025-03",
    "How many contracts are there per region?": groups(("North", 3), ("South", 1), ("East", 1)),
    "What is the total amount per year?": groups(("2025", 2500), ("2026", 500)),
    "List the contracts with a renewal in March 2025.": ["K-2", "K-3"],
    "Which contracts are in the North region and have an amount under 600?": ["K-1", "K-5"],
    "List the suppliers in the North region": ["Acme Ltd", "Borg"],
    "When does K-2 renew?": "2025-03-15",
    "How many days are there between the renewal of K-2 and the renewal of K-3?": 5,
    "How many employees work in Sales?": 2,
    "How many people are in IT?": 1,
    "How many staff earn more than £40k?": 2,
    "How many employees are older than 30?": 2,
    "How many employees were hired after 2020?": 2,
    "How many staff have a bonus above 5%?": 1,
    "What is the average salary in Sales?": 41500,
    "Who has the highest salary?": "Ann Lee",
    "Who earns the least?": "Bo Chan",
    "Who is the youngest employee?": "Bo Chan",
    "Who works in Sales?": ["Bo Chan", "Cy Diaz"],
    "What is the total cost of all trips?": 95,
    "How many trips are there?": 3,
    "How many airport taxis are there?": 2,
    "How many contracts are supplied by Borg?": 1,
    "How many different trips are there?": 2,
    "What is the cheapest trip?": "Ferry",
    "How much did we spend on airport taxis?": 80,
    "What is the total weight of the parcels?": 4,
    "How many parcels weigh more than 600 g?": 2,
    "Which parcel is the heaviest?": "P1",
    "What is the current price of a Widget?": 5,
    "What was the price of a Widget on 1 July 2024?": 4,
    "How many beds are there in total?": 10,
    "How many orders are there?": 3,
}


@pytest.mark.parametrize("question", ANSWERS)
def test_a_question_is_computed_and_its_query_gives_the_same_again(computed, question):
    found = computed(question)
    assert found and found.value == ANSWERS[question]
    again = computed.team.post("query/", query=found.query, valid_on=TODAY.isoformat())
    assert again["value"] == found.value


@pytest.mark.parametrize(
    "question",
    [
        "How many contracts are in the West region?",
        "How many contracts were cancelled?",
        "How many depots are there?",
        "List the depots",
        "How many vans are there?",
        "Which van has the most miles?",
        "How many large contracts are there?",
        "How many contracts can a supplier have?",
        "How many contracts are in the North or have an amount over 900?",
        "How many more contracts are in North than in South?",
        "How many contracts renew in March?",
        "What is the total amount excluding tax?",
        "What is the average number of contracts per region?",
        "Which contract has the second highest amount?",
        "Which region has the highest amount?",
        "Why does K-3 have the highest amount?",
        "What is the latest contract?",
        "What is a contract?",
        "How many staff earn more than $40,000?",
        "How many parcels have postage over 5?",
        "How many days of leave do staff get?",
        "How many days of leave do we have?",
        "How many clinics are there?",
        "How many bolts are there?",
        "How many volunteers are in Leeds?",
        "How many volunteers are there?",
    ],
)
def test_a_question_that_is_half_understood_is_not_computed(computed, question):
    assert computed(question) is None


def test_currencies_are_summed_apart(computed):
    found = computed("What is the total postage?")
    assert found.value is None and "11 USD" in found.text and "7 EUR" in found.text


def test_the_answer_says_what_it_left_out_and_converted(computed):
    assert "1 row with no usable Bonus (“n/a”)" in computed("What is the average bonus?").text
    assert "1 row of totals" in computed("What is the total amount?").text
    assert "converted to kg" in computed("What is the total weight?").text
