from django.urls import path

from curation.views import deciding, review, sources, text

urlpatterns = [
    path("sources/", sources.source_list, name="sources"),
    path("sources/upload/", sources.upload, name="upload"),
    path("sources/<int:pk>/", sources.source, name="source"),
    path("sources/<int:pk>/retract/", sources.retract, name="retract"),
    path("revisions/<int:pk>/", sources.revision, name="revision"),
    path("revisions/<int:pk>/text/", text.revision_text, name="revision-text"),
    path("review/", review.queue, name="review"),
    path("findings/<int:pk>/dismiss/", deciding.dismiss, name="dismiss"),
    path("answers/<int:pk>/file/", deciding.file_answer, name="file-answer"),
    path("review/policy/", deciding.set_policy, name="policy"),
    path("changesets/<int:pk>/", review.changeset, name="changeset"),
    path("changesets/<int:pk>/decide/", deciding.decide_changeset, name="decide-changeset"),
    path("candidates/<int:pk>/", review.candidate, name="candidate"),
    path("candidates/<int:pk>/decide/", deciding.decide_candidate, name="decide-candidate"),
]
