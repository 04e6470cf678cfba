def test_a_claim_cites_its_bytes(team):
    team.upload("a.md", "# Harbour Clinic\n\nHarbour Clinic has 42 beds.\n")
    assert team.quotes() == ["Harbour Clinic has 42 beds."]
