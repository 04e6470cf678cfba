import pytest


@pytest.fixture(scope="module")
def computed(request, database):
    """Computes questions against the module's `SOURCES`, which are compiled once."""
    from tests.team import Team
    from wiki.answers.computed.questions import compute
    from wiki.clocks import Moment

    team = Team()
    for name, (text, options) in request.module.SOURCES.items():
        team.upload(name, text, **options)

    def ask(question):
        with team.scope():
            return compute(question, Moment.at(valid_on=request.module.TODAY))

    ask.team = team
    return ask
