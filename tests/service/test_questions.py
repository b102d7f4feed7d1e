from gistmill import Client
from tests import samples
from tests.calls import result_of, submit

QUESTIONS = ["When did the dam open, and after how long?", "Who won the chess match?"]


def test_a_forms_questions_are_answered_with_their_pages_and_exported(stack, tmp_path):
    (tmp_path / "report.pdf").write_bytes(samples.pdf())
    with Client(stack.url, stack.key) as client:
        job = client.wait(client.submit(tmp_path / "report.pdf", questions=QUESTIONS))
        found, declined = job.result.answers
        assert (found.text, found.sentences[0].page) == (samples.SENTENCES[0], 1)
        assert (declined.question, declined.answered) == (QUESTIONS[1], False)
        assert client.export(job, "csv").endswith(f'"report.pdf","{found.text}",""\r\n')
        assert f"**{QUESTIONS[0]}** {found.text} (p. 1)" in client.export(job, "md")
        assert client.export(job, "txt").endswith(f"{QUESTIONS[1]}\nNo answer was found.\n")
    again = result_of(stack, submit(stack, job=job.id, questions=QUESTIONS[:1]))
    assert again["answers"] == [found.model_dump()]


def test_bad_questions_and_templates_are_refused_at_once(stack):
    for options in (
        {"questions": ["Why?"] * 51},
        {"questions": [" "]},
        {"template": "lease"},
        {"template": "../contract"},
    ):
        refused = stack.http.post("/v1/jobs", json={"text": "It rained.", **options})
        assert (refused.status_code, refused.json()["code"]) == (422, "invalid_request")


def test_the_templates_are_listed(stack):
    assert {"name": "paper", "title": "Research paper"} in stack.http.get("/v1/choices").json()[
        "templates"
    ]
