"""The routes through which `trail sync --url` mirrors a folder of another machine."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from curation.connectors.mirroring import Mirror
from curation.connectors.places.base import MAX_FILES, Item, Listing
from curation.connectors.plans import Contents
from curation.models import MAX_LEFT_OUT, MAX_URL_LENGTH
from sources.limits import MAX_FILE_BYTES, MAX_NAME_LENGTH
from sources.names import clean_name
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role


def _names(help_text: str = "", **options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), max_length=MAX_FILES, help_text=help_text, **options)


class MirrorSerializer(serializers.Serializer):
    folder = serializers.CharField(max_length=MAX_URL_LENGTH, help_text="Any text that is the same at each sync.")


class ListedFileSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)
    sha256 = serializers.RegexField(r"^[0-9a-f]{64}$")
    lines = serializers.ListField(
        child=serializers.IntegerField(), default=list, help_text="The CRC-32 of each, to tell a rename with an edit."
    )


class ListingSerializer(MirrorSerializer):
    files = ListedFileSerializer(many=True)
    unread = _names("Files and folders that are there, and could not be read.", default=list)
    adopt = serializers.BooleanField(default=False)


class SyncPlanSerializer(serializers.Serializer):
    new = _names()
    changed = _names()
    renamed = serializers.DictField(child=serializers.CharField(), help_text="The new name by the old.")
    removed = _names()
    foreign = _names("A source from elsewhere has the name.")
    unchanged = _names()
    erased = _names()
    known = serializers.IntegerField(help_text="How many files the folder had.")


class RemovedFileSerializer(MirrorSerializer):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)


class SentFileSerializer(RemovedFileSerializer):
    file = serializers.FileField()
    renamed_from = serializers.CharField(max_length=MAX_NAME_LENGTH, allow_blank=True, default="")


class TakenSerializer(serializers.Serializer):
    revision = serializers.IntegerField(allow_null=True, help_text="Null if it was only renamed.")


class FailureSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=1000)
    reason = serializers.CharField(max_length=1000)


class OutcomeSerializer(MirrorSerializer):
    error = serializers.CharField(max_length=3000, allow_blank=True, default="")
    failures = serializers.ListField(child=FailureSerializer(), max_length=MAX_LEFT_OUT, default=list)


class MirrorViewSet(TenantViewSet):
    role = Role.EDITOR

    @extend_schema(request=ListingSerializer, responses=SyncPlanSerializer)
    @action(detail=False, methods=["post"])
    def plan(self, request: Request) -> Response:
        """Compare a folder's files with its last sync. Nothing is changed."""
        mirror, fields = self._mirror(ListingSerializer)
        sent = {clean_name(file["name"]): file for file in fields["files"]}
        files = {name: Item(name, file["sha256"], sha256=file["sha256"]) for name, file in sent.items()}
        contents = Contents(lambda name: files[name].sha256, lambda name: set(sent[name]["lines"]))
        plan = mirror.plan(Listing(files=files, empty=fields["unread"]), contents, adopt=fields["adopt"])
        return Response(SyncPlanSerializer(plan).data)

    @extend_schema(request={MultiPartParser.media_type: SentFileSerializer}, responses={202: TakenSerializer})
    @action(detail=False, methods=["post"])
    def take(self, request: Request) -> Response:
        """Send a new, changed or renamed file."""
        mirror, fields = self._mirror(SentFileSerializer)
        content = fields["file"].read(MAX_FILE_BYTES + 1)
        revision = mirror.take(clean_name(fields["name"]), content, renamed_from=fields["renamed_from"])
        return Response({"revision": revision and revision.pk}, status=202)

    @extend_schema(request=RemovedFileSerializer, responses={204: None})
    @action(detail=False, methods=["post"])
    def remove(self, request: Request) -> Response:
        """Propose the retraction of a file that has gone."""
        mirror, fields = self._mirror(RemovedFileSerializer)
        mirror.remove(fields["name"])
        return Response(status=204)

    @extend_schema(request=OutcomeSerializer, responses={204: None})
    @action(detail=False, methods=["post"])
    def report(self, request: Request) -> Response:
        """Say how the sync ended, for admins to see."""
        mirror, fields = self._mirror(OutcomeSerializer)
        mirror.report(fields["error"], {each["name"]: each["reason"] for each in fields["failures"]})
        return Response(status=204)

    def _mirror(self, serializer: type[MirrorSerializer]) -> tuple[Mirror, dict[str, Any]]:
        fields = validated(serializer, self.request.data)
        return Mirror(fields["folder"], sender=self.actor.user_id), fields
