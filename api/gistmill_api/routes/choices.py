"""What this server offers, so that a form need not repeat its lists."""

from typing import get_args

from fastapi import APIRouter
from pydantic import BaseModel, Field

from gistmill_api.auth import Account
from gistmill_api.problems import documented
from gistmill_api.service import Service
from gistmill_shared.schemas.methods import METHODS
from gistmill_shared.schemas.options import Reader, SpeechEngine
from gistmill_shared.schemas.results import Style
from gistmill_shared.schemas.support import LANGUAGES
from gistmill_shared.templates import template_titles

router = APIRouter(tags=["Jobs"], responses=documented(401, 429, 503))


class MethodChoice(BaseModel):
    name: str
    writes: bool = Field(description="It writes new sentences, where the others quote.")
    english_only: bool


class TemplateChoice(BaseModel):
    name: str
    title: str


class Choices(BaseModel):
    account: str = Field(description="The account that the key belongs to.")
    methods: list[MethodChoice]
    languages: list[str]
    readers: list[str]
    speech_engines: list[str]
    templates: list[TemplateChoice]
    styles: list[str]


@router.get("/v1/choices")
def get_choices(account: Account, service: Service) -> Choices:
    """The key's account, and the values that options can take."""
    return Choices(
        account=account,
        methods=[
            MethodChoice(name=name, writes=bool(entry.writer), english_only=entry.is_english_only)
            for name, entry in METHODS.items()
        ],
        languages=sorted(LANGUAGES),
        readers=list(get_args(Reader)),
        speech_engines=list(get_args(SpeechEngine)),
        templates=[
            TemplateChoice(name=name, title=title)
            for name, title in template_titles(service.settings.template_dir).items()
        ],
        styles=list(get_args(Style)),
    )
