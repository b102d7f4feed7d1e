from gistmill.client import Client
from tests.calls import ended, held_job, result_of, submit, upload
from tests.samples import TALK


def speakers(result):
    return [sentence["speaker"] for sentence in result["sentences"]]


def test_speakers_keep_their_names_in_all_that_is_read_and_in_reuses(stack):
    job = ended(stack, upload(stack, "talk.vtt", TALK, percent="100"))
    earlier = ended(stack, submit(stack, job=job["id"], percent=100))
    with Client(stack.url, stack.key) as client:
        client.rename(job["id"], speaker_names={"Speaker 1": "Ana", "Speaker 2": "Ana"})
        client.rename(job["id"], "Stand-up", speaker_names={"Speaker 2": "Bo"})
        assert [found.id for found in client.jobs(query="stand-up gate")] == [job["id"]]
        assert all("Ana" in client.export(job["id"], format) for format in ("md", "vtt"))
    result = result_of(stack, job)
    assert (speakers(result), result["summary"]) == (["Ana", "Bo"], job["result"]["summary"])
    layout = stack.http.get(f"/v1/jobs/{job['id']}/layout").json()
    assert [block["speaker"] for block in layout["blocks"]] == ["Ana", "Bo"]
    assert speakers(result_of(stack, earlier)) == ["Speaker 1", "Speaker 2"]
    later = submit(stack, job=job["id"], percent=100)
    assert speakers(result_of(stack, later)) == ["Ana", "Bo"]
    swapped = stack.http.patch(
        f"/v1/jobs/{later['id']}", json={"speaker_names": {"Ana": "Bo", "Bo": "Ana"}}
    )
    assert speakers(swapped.json()["result"]) == ["Bo", "Ana"]
    for names in ({"Ana": "Speaker 1"}, {"Speaker 1": "Cy"}):
        renamed = stack.http.patch(f"/v1/jobs/{later['id']}", json={"speaker_names": names})
    assert speakers(renamed.json()["result"]) == ["Bo", "Cy"]


def test_the_speakers_of_a_pasted_transcript_can_be_named(stack):
    text = "Ana: The dam opens on Monday.\nBo: I have the keys.\n"
    text += "Ana: Bring them along.\nBo: I will do that."
    job = ended(stack, submit(stack, text=text, percent=100))
    for old, new in (("Ana", "Ann"), ("Ann", "Anna")):
        stack.http.patch(f"/v1/jobs/{job['id']}", json={"speaker_names": {old: new}})
    for each in (job, submit(stack, job=job["id"], percent=100)):
        assert set(speakers(result_of(stack, each))) == {"Anna", "Bo"}


def test_a_pasted_speaker_who_is_not_in_the_summary_can_be_named(stack):
    text = "Ana: The dam opens on Monday.\nBo: I have the keys.\nAna: Bring them.\nBo: I will."
    job = ended(stack, submit(stack, text=text, sentences=1))
    names = {"speaker_names": {"Ana": "Ann", "Bo": "Bob"}}
    stack.http.patch(f"/v1/jobs/{job['id']}", json=names).raise_for_status()
    again = submit(stack, job=job["id"], percent=100)
    assert set(speakers(result_of(stack, again))) == {"Ann", "Bob"}


def test_a_title_names_a_reuse_or_a_list_of_sources(stack):
    first = ended(stack, submit(stack, sources=[{"text": "Rain fell."}] * 2, title="Weather"))
    assert (first["name"], submit(stack, job=first["id"], title="Again")["name"]) == (
        "Weather",
        "Again",
    )


def test_a_change_that_cannot_be_made_changes_nothing(stack):
    job = ended(stack, upload(stack, "talk.vtt", TALK))
    path = f"/v1/jobs/{job['id']}"
    for changes in ({"name": "New", "speaker_names": {"Speaker 3": "Cy"}}, {"name": " "}, {"x": 1}):
        assert stack.http.patch(path, json=changes).json()["code"] == "invalid_request"
    stranger = stack.client(stack.new_key("stranger"))
    assert stranger.patch(path, json={"name": "Mine"}).status_code == 404
    assert stack.http.get(path).json() == job


def test_a_name_given_while_a_job_runs_outlasts_its_documents_title(stack, web):
    job, release = held_job(stack, web)
    stack.http.patch(f"/v1/jobs/{job['id']}", json={"name": "Mine"}).raise_for_status()
    release.set()
    assert ended(stack, job)["name"] == "Mine"
