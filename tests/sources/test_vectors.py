from sources import vectors
from sources.models import Embedding
from tenants.sql import local_setting

FIRST = ["The pharmacy opens at nine.", "Vans are washed weekly."]
LATER = ["Flights are booked a month ahead.", "The canteen serves soup.", "Passwords expire yearly."]


def test_a_large_tenant_finds_its_own_vectors_inside_and_outside_the_graph(new_team, embeddings, monkeypatch):
    monkeypatch.setattr(vectors, "SCANNED", 2)
    team, other = new_team(), new_team()
    for texts in (FIRST, LATER):
        vectors.embed_missing(team.tenant.pk, texts)
        vectors.embed_missing(other.tenant.pk, [f"Elsewhere: {text}" for text in texts])
    with team.scope():
        assert Embedding.objects.filter(in_graph=True).count() == 3
        for question, text in (("When does the chemist open?", FIRST[0]), ("How do I book a plane?", LATER[0])):
            found = vectors.nearest(vectors.question_vector(question), 20)
            assert found[0] == vectors.vector_key(text)
            assert set(found) == set(map(vectors.vector_key, FIRST + LATER))


def test_a_tenants_first_vectors_join_the_graph_once_it_is_searched(team, embeddings, monkeypatch):
    monkeypatch.setattr(vectors, "SCANNED", 2)
    for texts in (FIRST, LATER, ["Lifts are checked monthly.", "The roof is locked."]):
        vectors.embed_missing(team.tenant.pk, texts)
    with team.scope():
        assert not Embedding.objects.filter(in_graph=False).exists()
        assert vectors.nearest(vectors.question_vector("When does the chemist open?"), 1) == [
            vectors.vector_key(FIRST[0])
        ]


def test_a_tenant_is_not_lost_among_the_others_in_the_graph(new_team, embeddings, monkeypatch):
    monkeypatch.setattr(vectors, "SCANNED", 0)
    small, large = new_team(), new_team()
    vectors.embed_missing(small.tenant.pk, FIRST + LATER)
    vectors.embed_missing(large.tenant.pk, [f"Chemist number {n} opens at nine." for n in range(200)])
    with small.scope(), local_setting("hnsw.max_scan_tuples", "5"), local_setting("enable_sort", "off"):
        question = vectors.question_vector("When does chemist number 7 open?")
        assert vectors.nearest(question, 1) == [vectors.vector_key(FIRST[0])]
