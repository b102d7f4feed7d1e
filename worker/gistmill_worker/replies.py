"""What the network has answered a job, as it is stored between the job's runs."""

from pydantic import BaseModel, ConfigDict

from gistmill_engine.context import HttpReply, Link
from gistmill_shared.errors import Code, GistmillError
from gistmill_shared.schemas.chat import ChatReply
from gistmill_shared.schemas.fields import storable


class Origin(BaseModel):
    """Of a source's stored file, if that was downloaded."""

    link: Link
    charset: str | None


class Failure(BaseModel):
    code: Code
    message: str
    link: Link | None = None

    @classmethod
    def of(cls, error: GistmillError, link: Link | None = None) -> "Failure":
        return cls(code=error.code, message=storable(error.message), link=link)

    def error(self) -> GistmillError:
        return GistmillError(self.code, self.message)


class Replies(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", defer_build=True)

    rounds: int = 0
    # By the source's position.
    failed_downloads: dict[int, Failure] = {}
    exchanges: dict[str, HttpReply | Failure] = {}
    chats: list[ChatReply] = []

    @classmethod
    def stored_as(cls, stored: str | None) -> "Replies":
        return cls.model_validate_json(stored or "{}")
