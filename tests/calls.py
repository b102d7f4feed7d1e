"""The HTTP calls that service tests make again and again."""

import threading

from dev.loopback import Reply
from dev.processes import wait_until
from tests import samples


def submit(stack, **body):
    response = stack.http.post("/v1/jobs", json=body)
    assert response.status_code == 202, response.text
    return response.json()


def upload(stack, name, content, **options):
    response = stack.http.post("/v1/jobs", files={"file": (name, content)}, data=options)
    assert response.status_code == 202, response.text
    return response.json()


def ended(stack, job):
    def poll():
        found = stack.http.get(f"/v1/jobs/{job['id']}?wait=10").json()
        return found if found["finished_at"] else None

    return wait_until(poll, 240, f"{job['id']} to end")


def result_of(stack, job):
    """The job's result, after checking that each sentence is its slice of the extracted text."""
    job = ended(stack, job)
    assert job["status"] == "succeeded", job["error"]
    assert job["result"]["sentences"]
    for sentence in job["result"]["sentences"]:
        text = stack.http.get(f"/v1/jobs/{job['id']}/text?source={sentence['source']}").text
        assert text[sentence["start"] : sentence["end"]] == sentence["text"]
    return job["result"]


def held_job(stack, web, **options):
    """A job that is running, and stays so until the returned event is set."""
    release, path = threading.Event(), f"/held/{len(web.routes)}"
    url = web.serve(path, lambda _: Reply(samples.page()) if release.wait(120) else None)
    job = submit(stack, url=url, **options)
    wait_until(lambda: any(request.path == path for request in web.received))
    return job, release
