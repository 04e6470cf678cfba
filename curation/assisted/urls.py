from django.urls import path

from curation.assisted import views

urlpatterns = [
    path("model/", views.model, name="model"),
    path("model/save/", views.configure, name="configure-model"),
    path("model/test/", views.test, name="test-model"),
    path("model/recompile/", views.recompile, name="recompile"),
    path("model/usage/", views.usage, name="model-usage"),
    path("answers/<int:pk>/write/", views.write_answer, name="write-answer"),
]
