from django.urls import path, re_path

from wiki.views import asking, graph, reading, searching

PAGE = r"^pages/(?P<slug>[^/\x00]+)/"

urlpatterns = [
    path("pages/", reading.index, name="pages"),
    re_path(PAGE + "$", reading.page, name="page"),
    re_path(PAGE + "mentions/$", reading.mentions, name="mentions"),
    re_path(PAGE + "backlinks/$", reading.backlinks, name="backlinks"),
    path("claims/<slug:anchor>/", reading.claim, name="claim"),
    path("search/", searching.search, name="search"),
    path("search/suggestions/", searching.suggest, name="suggest"),
    path("search/titles/", searching.titles, name="titles"),
    path("ask/", asking.ask, name="ask"),
    path("answers/", asking.put_question, name="put-question"),
    path("answers/<int:pk>/", asking.answer, name="answer"),
    path("answers/<int:pk>/write/", asking.write_answer, name="write-answer"),
    path("answers/<int:pk>/feedback/", asking.give_feedback, name="give-feedback"),
    path("graph/", graph.whole, name="graph"),
    path("graph/data/", graph.data, name="graph-data"),
]
