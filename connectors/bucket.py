"""A prefix in a bucket, on S3 or any compatible server."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError, PartialCredentialsError, ProfileNotFound
from pydantic import SecretStr
from urllib3.exceptions import HTTPError

from connectors.errors import ConnectorError, Unavailable
from shoeleather.errors import ConfigError
from shoeleather.settings import Settings

CONNECTIONS = 8

_CONFIG = Config(
    connect_timeout=5,
    read_timeout=20,
    retries={"mode": "standard", "total_max_attempts": 2},
    max_pool_connections=CONNECTIONS,
    # Several compatible servers refuse the checksums that boto3 adds by default. We check SHA-256 ourselves.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


class BucketRefused(ConnectorError):
    """Waiting will not help: the bucket's name or the keys are wrong."""


class NoSuchKey(Unavailable):
    pass


class Bucket:
    """Keys are relative to the prefix. Every failure is a `ConnectorError`."""

    def __init__(self, url: str, settings: Settings) -> None:
        self.url = url
        self._name, _, prefix = url.removeprefix("s3://").partition("/")
        self._prefix = f"{prefix}/" if prefix else ""
        try:
            self._client = boto3.Session(
                aws_access_key_id=_revealed(settings.aws_access_key_id),
                aws_secret_access_key=_revealed(settings.aws_secret_access_key),
                aws_session_token=_revealed(settings.aws_session_token),
                region_name=settings.aws_region,
            ).client("s3", endpoint_url=settings.aws_endpoint_url_s3 or settings.aws_endpoint_url, config=_CONFIG)
        except (PartialCredentialsError, ProfileNotFound) as error:
            raise ConfigError(f"S3: {error}") from None
        except (BotoCoreError, ValueError):
            raise ConfigError("S3: AWS_ENDPOINT_URL or AWS_REGION is not valid.") from None

    def check(self) -> None:
        with self._explaining():
            self._client.list_objects_v2(Bucket=self._name, Prefix=self._prefix, MaxKeys=1)

    def etags(self, folder: str) -> dict[str, str]:
        """Of every object under a folder, by its key from there."""
        prefix = f"{self._prefix}{folder}/"
        with self._explaining():
            pages = self._client.get_paginator("list_objects_v2").paginate(Bucket=self._name, Prefix=prefix)
            return {
                item["Key"].removeprefix(prefix): item["ETag"] for page in pages for item in page.get("Contents", [])
            }

    def folders(self) -> list[str]:
        with self._explaining():
            paginator = self._client.get_paginator("list_objects_v2")
            pages = paginator.paginate(Bucket=self._name, Prefix=self._prefix, Delimiter="/")
            found = [item["Prefix"] for page in pages for item in page.get("CommonPrefixes", [])]
        return [prefix.removeprefix(self._prefix).rstrip("/") for prefix in found]

    def put(self, key: str, content: bytes | Path) -> str:
        """Returns the ETag. One request takes up to 5 GB, which is more than any source may have."""
        if isinstance(content, bytes):
            with self._explaining():
                return self._client.put_object(Bucket=self._name, Key=self._prefix + key, Body=content)["ETag"]
        with content.open("rb") as file, self._explaining():
            return self._client.put_object(Bucket=self._name, Key=self._prefix + key, Body=file)["ETag"]

    def read(self, key: str) -> bytes:
        with self._explaining():
            return self._client.get_object(Bucket=self._name, Key=self._prefix + key)["Body"].read()

    def download(self, key: str, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file, self._explaining():
            shutil.copyfileobj(self._client.get_object(Bucket=self._name, Key=self._prefix + key)["Body"], file)

    def delete(self, key: str) -> None:
        with self._explaining():
            self._client.delete_object(Bucket=self._name, Key=self._prefix + key)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        """In our own words: a server's message may quote the key."""
        try:
            yield
        except NoCredentialsError:
            raise BucketRefused(f"{self.url} needs keys. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.") from None
        except ClientError as error:
            code, status = error.response["Error"].get("Code"), error.response["ResponseMetadata"]["HTTPStatusCode"]
            if code == "NoSuchKey":
                raise NoSuchKey(f"A file that was expected in {self.url} is not there.") from None
            if code == "NoSuchBucket":
                raise BucketRefused(
                    f"The bucket {self._name} does not exist. Create it, or correct its name."
                ) from None
            if status in (401, 403):
                raise BucketRefused(f"{self.url} refused access ({code}). Check the keys and their rights.") from None
            raise Unavailable(f"The server of {self.url} answered {status} ({code}).") from None
        except (BotoCoreError, HTTPError) as error:
            raise Unavailable(f"The server of {self.url} could not be reached ({type(error).__name__}).") from None


def _revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
