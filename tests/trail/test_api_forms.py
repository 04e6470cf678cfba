def test_a_switch_that_a_form_leaves_out_stays_as_it_is(team):
    team.call("put", "policy/", second_editor=True, raw_answers=True)
    policy = team.client.put("/api/v1/policy/", "preset=manual", "application/x-www-form-urlencoded").json()
    assert (policy["preset"], policy["second_editor"], policy["raw_answers"]) == ("manual", True, True)
