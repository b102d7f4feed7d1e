"""The service to beat, written the usual way: an ORM, `task.delay`, a result backend, LexRank."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from typing import Annotated

from celery import Celery
from fastapi import Depends, FastAPI, Header, HTTPException
from pydantic import BaseModel
from sqlalchemy import create_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

from benchmarks.features.recipes import follow
from benchmarks.peers import sumy_summary

engine = create_engine(os.environ["DATABASE_URL"].replace("postgresql:", "postgresql+psycopg:"))
celery = Celery("baseline", broker=os.environ["BROKER_URL"], backend=os.environ["BROKER_URL"])
app = FastAPI()


class Base(DeclarativeBase):
    pass


class Key(Base):
    __tablename__ = "keys"
    digest: Mapped[str] = mapped_column(primary_key=True)


class Job(Base):
    __tablename__ = "jobs"
    id: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str]
    status: Mapped[str] = mapped_column(default="queued")
    summary: Mapped[str | None]


class Submission(BaseModel):
    text: str = ""
    # In place of a text, the arguments of `follow`. Their paths spare this service the upload.
    recipe: tuple[str, str, list[str]] | None = None


def open_session(authorization: Annotated[str, Header()]) -> Iterator[Session]:
    with Session(engine) as session:
        if not session.get(Key, hashlib.sha256(authorization.encode()).hexdigest()):
            raise HTTPException(401)
        yield session


Authorized = Annotated[Session, Depends(open_session)]


@celery.task  # type: ignore[untyped-decorator]
def summarize(job_id: str, recipe: tuple[str, str, list[str]] | None) -> str | None:
    with Session(engine) as session:
        job = session.get_one(Job, job_id)
        job.status = "running"
        session.commit()
        job.summary = summary = follow(*recipe) if recipe else sumy_summary(job.text, "lexrank")
        job.status = "succeeded"
        session.commit()
    return summary


@app.post("/v1/jobs", status_code=202)
def submit(submission: Submission, session: Authorized) -> dict[str, str]:
    job_id = str(uuid.uuid4())
    session.add(Job(id=job_id, text=submission.text))
    session.commit()
    summarize.delay(job_id, submission.recipe)
    return {"id": job_id, "status": "queued"}


@app.get("/v1/jobs/{job_id}")
def poll(job_id: str, session: Authorized) -> dict[str, str | None]:
    job = session.get_one(Job, job_id)
    return {"id": job.id, "status": job.status, "summary": job.summary}


if __name__ == "__main__":
    Base.metadata.create_all(engine)
    with Session(engine) as first, first.begin():
        first.add(Key(digest=hashlib.sha256(f"Bearer {os.environ['KEY']}".encode()).hexdigest()))
