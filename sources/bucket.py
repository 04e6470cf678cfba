"""Storage in an S3 bucket. It has a module of its own because boto3 is slow to import."""

from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage

from sources.storage import ReportsOutages

CLIENT = Config(
    connect_timeout=5,
    read_timeout=15,
    retries={"mode": "standard", "total_max_attempts": 3},
    # Some servers refuse the checksums that boto3 adds unasked. Trail checks each file's SHA-256 itself.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


class BucketStorage(ReportsOutages, S3Storage):
    faults = (*ReportsOutages.faults, BotoCoreError, ClientError, Boto3Error)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.client_config: Config = self.client_config.merge(CLIENT)
