"""What a client sends to rename a job or its speakers."""

from typing import Annotated

from pydantic import AfterValidator, Field

from gistmill_shared.schemas.fields import Request, Storable
from gistmill_shared.schemas.results import unwrapped


def _on_one_line(name: str) -> str:
    if not (name := unwrapped(name)):
        raise ValueError("The name is empty")
    return name


Name = Annotated[str, Field(min_length=1, max_length=200), Storable, AfterValidator(_on_one_line)]


class JobChanges(Request):
    """What is left out stays as it is."""

    name: Name | None = Field(None, description="What to call the job in a list.")
    speaker_names: dict[Name, Name] = Field(
        default_factory=dict,
        max_length=1000,
        description='New names by present or first ones, such as `{"Speaker 1": "Ana"}`.',
    )
