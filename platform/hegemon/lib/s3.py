"""Uploads, replays and logs in an S3-compatible bucket, for workers that share no folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage


@contextmanager
def _failing_like_a_disk() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        raise OSError(f"The S3 store failed: {error}") from error


class Bucket(S3Storage):  # type: ignore[misc]
    """It fails soon, and with OSError, so that callers need not know which store they have."""

    def __init__(self, **options: Any) -> None:
        super().__init__(
            **options,
            client_config=Config(
                connect_timeout=3,
                read_timeout=15,
                retries={"total_max_attempts": 2, "mode": "standard"},
                # Many stores other than Amazon's refuse the newer checksums.
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            ),
            transfer_config=TransferConfig(use_threads=False),
            # Otherwise a replay is labelled as gzipped JSON, which some stores unpack when read.
            object_parameters={"ContentType": "application/octet-stream"},
            max_memory_size=2**20,
        )
        # Workers are forked, and must not talk over their parent's connections.
        os.register_at_fork(after_in_child=lambda: self.__setstate__(self.__getstate__()))

    @_failing_like_a_disk()
    def _open(self, name: str, mode: str = "rb") -> File[bytes]:
        # Fetched whole now: a failure in the middle of reading would look like a broken upload.
        file: File[bytes] = super()._open(name, mode).open()
        return file

    @_failing_like_a_disk()
    def _save(self, name: str, content: File[bytes]) -> str:
        return str(super()._save(name, content))

    @_failing_like_a_disk()
    def delete(self, name: str) -> None:
        super().delete(name)

    @_failing_like_a_disk()
    def size(self, name: str) -> int:
        return int(super().size(name))
