"""The parts of the OpenAPI file that routes cannot declare, since they read their own bodies."""

from typing import Any

from fastapi import FastAPI
from pydantic import Field
from pydantic.json_schema import models_json_schema

from gistmill_api.problems import Problem
from gistmill_shared.schemas.changes import JobChanges
from gistmill_shared.schemas.submissions import Batch, JobOptions

_REFERENCE = "#/components/schemas/{model}"
_TEXT = "The river dam opened on Monday. It powers two towns. Farmers expect lower prices."

SUBMISSION_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {
                "schema": {"$ref": _REFERENCE.format(model="Submission")},
                "examples": {
                    "text": {"value": {"text": _TEXT, "sentences": 1}},
                    "article": {"value": {"url": "https://example.com/article", "words": 100}},
                    "several": {"value": {"sources": [{"text": _TEXT}, {"text": "Prices fell."}]}},
                },
            },
            "multipart/form-data": {"schema": {"$ref": _REFERENCE.format(model="Upload")}},
        },
    }
}
BATCH_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {
                "schema": {"$ref": _REFERENCE.format(model="Batch")},
                "example": {"jobs": [{"text": _TEXT}, {"text": _TEXT, "method": "tfidf"}]},
            }
        },
    }
}
CHANGES_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": {"$ref": _REFERENCE.format(model="JobChanges")}}
        },
    }
}


class Upload(JobOptions):
    """Files, and any URLs and texts, summarized together in the order sent, and any options."""

    file: list[bytes]
    url: list[str] = Field(default_factory=list)
    text: list[str] = Field(default_factory=list)
    title: str | None = Field(None, description="Of the source before it, or else of the first.")


def add_body_schemas(app: FastAPI) -> None:
    describe_routes = app.openapi

    def describe() -> dict[str, Any]:
        document = describe_routes()
        _, bodies = models_json_schema(
            [(model, "validation") for model in (Batch, JobChanges, Upload, Problem)],
            ref_template=_REFERENCE,
        )
        document["components"]["schemas"] |= bodies["$defs"]
        return document

    app.openapi = describe  # type: ignore[method-assign]
