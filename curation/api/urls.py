from rest_framework.routers import SimpleRouter

from curation.api import access, editing, feedback, insight, log, policy, review, sources
from curation.api.acknowledgements import AcknowledgementViewSet
from curation.api.addresses import WebAddressViewSet
from curation.api.articles import ArticleViewSet
from curation.api.connections import ConnectionViewSet
from curation.api.drafts import DraftViewSet
from curation.api.lint import LintViewSet
from curation.api.mirroring import MirrorViewSet
from curation.api.model import ModelViewSet
from curation.api.notices import FollowViewSet, NoticeViewSet
from curation.api.obligations import ObligationViewSet
from curation.api.vault import VaultViewSet
from curation.api.webhooks import WebhookViewSet

router = SimpleRouter()
router.register("sources", sources.SourceViewSet, "api-source")
router.register("sources", access.SourceAccessViewSet, "api-source-access")
router.register("folders", access.FolderViewSet, "api-folder")
router.register("revisions", sources.RevisionViewSet, "api-revision")
router.register("candidates", review.CandidateViewSet, "api-candidate")
router.register("changesets", review.ChangesetViewSet, "api-changeset")
router.register("changesets", feedback.ChangesetCheckViewSet, "api-changeset-check")
router.register("feedback", feedback.FeedbackViewSet, "api-feedback")
router.register("team-checks", feedback.TeamCheckViewSet, "api-team-check")
router.register("findings", review.FindingViewSet, "api-finding")
router.register("obligations", ObligationViewSet, "api-obligation")
router.register("urls", WebAddressViewSet, "api-url")
router.register("connections", ConnectionViewSet, "api-connection")
router.register("mirror", MirrorViewSet, "api-mirror")
router.register("", DraftViewSet, "api-draft")
router.register("", LintViewSet, "api-lint")
router.register("", review.WholeQueueViewSet, "api-queue")
router.register("", policy.PolicyViewSet, "api-policy")
router.register("events", log.EventViewSet, "api-event")
router.register("pages", log.PageEventViewSet, "api-page-log")
router.register("", log.FeedViewSet, "api-log")
router.register("", VaultViewSet, "api-vault")
router.register("pages", editing.PageEditViewSet, "api-page-edit")
router.register("pages", ArticleViewSet, "api-article")
router.register("claims", editing.ClaimEditViewSet, "api-claim-edit")
router.register("events", editing.EventEditViewSet, "api-event-edit")
router.register("answers", editing.AnswerEditViewSet, "api-answer-edit")
router.register("", insight.OverviewViewSet, "api-overview")
router.register("pages", insight.PageHistoryViewSet, "api-page-history")
router.register("claims", insight.ClaimHistoryViewSet, "api-claim-history")
router.register("report", insight.ReportViewSet, "api-report")
router.register("", ModelViewSet, "api-model")
router.register("notices", NoticeViewSet, "api-notice")
router.register("follows", FollowViewSet, "api-follow")
router.register("acknowledgements", AcknowledgementViewSet, "api-acknowledgement")
router.register("webhooks", WebhookViewSet, "api-webhook")
urlpatterns = router.urls
