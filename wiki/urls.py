from django.urls import path, re_path

from wiki.views import asking, history, reading

PAGE = r"^pages/(?P<slug>[^/\x00]+)/"

urlpatterns = [
    path("", reading.index, name="index"),
    re_path(PAGE + "$", reading.page, name="page"),
    re_path(PAGE + "mentions/$", reading.mentions, name="mentions"),
    re_path(PAGE + "history/$", history.page_history, name="history"),
    path("claims/<slug:anchor>/", reading.claim, name="claim"),
    path("ask/", asking.ask, name="ask"),
    path("log/", history.log, name="log"),
    path("log/<int:sequence>/", history.event, name="event"),
]
