import pytest


@pytest.fixture(scope="module")
def computed(request, database):
    """Computes questions against the module's `SOURCES`, which are compiled once."""
    from django.test import override_settings

    from tests.team import Team
    from wiki.answers.computed.questions import compute
    from wiki.clocks import Moment

    team = Team()
    with override_settings(EMBEDDING_MODEL=None):
        for name, (text, options) in request.module.SOURCES.items():
            team.upload(name, text, **options)

    def ask(question):
        with team.scope():
            return compute(question, Moment.at(valid_on=request.module.TODAY))

    ask.team = team
    return ask
