import json

import pytest

from gistmill_shared.errors import GistmillError
from gistmill_shared.store.deleting import delete_jobs, delete_originals
from gistmill_shared.store.tables import derived, documents

CONTENT = json.dumps({"text": "word " * 1000})
SCANNED = {"reader": "ocr", "language": "en"}


def read(store, read_with):
    (job_id,) = store.add(blob="file")
    lease = store.claim()
    assert lease.save_document(0, CONTENT, None, read_with)
    assert lease.succeed("{}")
    return job_id


def test_a_document_is_stored_and_charged_once_and_goes_with_its_last_job(store):
    before, first = store.stored_bytes(), read(store, {})
    *others, last = store.reuse(first, 50)
    lease = store.claim()
    for data in (b"replaced", b"\0\xff"):
        assert lease.save_derived(0, "vectors", data)
    assert store.stored_bytes() == before + len(CONTENT) + len("{}") + 2
    delete_jobs(store.database, store.blobs, "ana", [first, *others])
    lease = store.claim()
    assert (lease.job.content, lease.derived(0, "vectors")) == (CONTENT, b"\0\xff")
    assert lease.derived(0, "other") is None
    delete_jobs(store.database, store.blobs, "ana", [last])
    assert store.rows(documents) == store.rows(derived) == []
    assert store.stored_bytes() == before


def test_submitted_text_is_shared_too(store):
    store.reuse(store.add_ended(), 3)
    (document,) = store.rows(documents)
    assert store.claim().job.text == document.text


@pytest.mark.parametrize(
    ("read_with", "options", "is_read_again"),
    [
        (SCANNED, {}, False),
        (SCANNED, SCANNED, False),
        (SCANNED, {"language": None}, False),
        (SCANNED, {"language": "hi"}, True),
        (SCANNED, {"reader": "auto"}, True),
        ({"reader": "auto"}, {"language": "hi"}, False),
    ],
)
def test_a_file_is_read_again_only_for_an_option_that_matters_to_it(
    store, read_with, options, is_read_again
):
    (between,) = store.reuse(read(store, read_with))
    store.claim().succeed("{}")
    store.reuse(between, **options)
    assert store.claim().job.is_outdated == is_read_again


def test_a_replaced_document_goes_if_no_other_job_has_it(store):
    before, first = store.stored_bytes(), read(store, SCANNED)
    store.reuse(first, language="hi")
    delete_jobs(store.database, store.blobs, "ana", [first])
    assert store.claim().save_document(0, "{}", None, {})
    assert [document.content for document in store.rows(documents)] == ["{}"]
    assert store.stored_bytes() == before + 2


def test_reading_again_needs_the_original(store):
    first = read(store, SCANNED)
    delete_originals(store.database, store.blobs, "ana", [first])
    assert store.reuse(first)
    with pytest.raises(GistmillError, match="no longer kept"):
        store.reuse(first, language="hi")
