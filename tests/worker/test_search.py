import pytest
from sqlalchemy import delete

from gistmill_shared.schemas.changes import JobChanges
from gistmill_shared.store.deleting import delete_jobs
from gistmill_shared.store.jobs import list_jobs
from gistmill_shared.store.renaming import rename
from gistmill_shared.store.search import index_settled
from gistmill_shared.store.tables import search_entries


@pytest.fixture(autouse=True)
def _empty_index(store):
    with store.database.write() as connection:
        connection.execute(delete(search_entries))


def found(store, query, account="ana", limit=50, before=None):
    return [job.id for job in list_jobs(store.database, account, None, limit, before, query)]


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        ("The Café in Straße 5 isn't co\xadoperating.", "cafe STRASSE isn’t cooperating", "caf"),
        ("三峡大坝周一启用。Intel芯片", "大坝 启用 坝 intel", "大启"),
        ("東京タワーは高い。", "タワー 東京", "京都"),
        ("학교에서 공부를 합니다", "학교 공부", "학생"),
        ("เขื่อนเปิดวันจันทร์", "วันจันทร์", "วันศุกร์"),
        ("बाँध सोमवार को खुला।", "सोमवार बाँध", "सोमवर"),
        ("فُتِحَ السَّدُّ", "السد", "سد"),
        ('AND "quoted" OR (x) NEAR* a:b & !c', '"quoted" AND (x) NEAR* a:b & !c', "NOT"),
    ],
)
def test_a_job_is_found_by_all_its_words_in_any_language(store, text, present, absent):
    ids = store.add(text=text)
    store.add(text="Something else.")
    assert found(store, present) == ids
    assert found(store, f"{present} {absent}") == found(store, "?!") == []


def test_words_may_be_spread_over_the_name_and_the_text_and_follow_a_change(store):
    (job_id,) = store.add(blob="key")
    assert found(store, "turbine") == []
    lease = store.claim()
    lease.save_document(0, '{"text": "A turbine.", "format": "hidden"}', None, {})
    lease.succeed("{}")
    rename(store.database, "ana", job_id, JobChanges(name="Budget"))
    assert (found(store, "budget turbine"), found(store, "hidden")) == ([job_id], [])
    rename(store.database, "ana", job_id, JobChanges(name="Plan"))
    assert (found(store, "plan turbine"), found(store, "budget")) == ([job_id], [])
    assert len(store.rows(search_entries)) == 1


def test_only_the_accounts_own_listed_jobs_are_found_newest_first(store):
    first, second, third = store.add(3)
    store.add(transient=True)
    theirs = store.add(account="ben")
    assert found(store, "dam", limit=2) == [third, second]
    assert found(store, "dam", before=second) == [first]
    assert found(store, "dam", "ben") == theirs


def test_reuses_share_an_entry_which_goes_with_the_last(store):
    first = store.add_ended(seconds_ago=60)
    index_settled(store.database)
    (entry,) = store.rows(search_entries)
    others = store.reuse(first, 3)
    delete_jobs(store.database, store.blobs, "ana", found(store, "dam")[-1:])
    assert (found(store, "dam"), store.rows(search_entries)) == (others[::-1], [entry])
    delete_jobs(store.database, store.blobs, "ana", others)
    assert found(store, "dam") == store.rows(search_entries) == []
