from benchmarks import store, store_search


def test_its_own_statements_still_fill_both_databases(monkeypatch, capsys):
    monkeypatch.setattr(store, "FINISHED", 10)
    monkeypatch.setattr(store, "SEARCHED", 100)
    monkeypatch.setattr(store, "ROUNDS", 1)
    monkeypatch.setattr(store_search, "ROUNDS", 1)
    monkeypatch.setattr(store_search, "_VOCABULARY", 200)
    monkeypatch.setattr(store_search, "_NEW_JOBS", 2)
    store.main()
    queue, search, _ = capsys.readouterr().out.split("\n\n")
    rows = queue.splitlines()[2:]
    assert [row.split()[1] for row in rows] == 5 * ["SQLite"] + 5 * ["PostgreSQL"]
    assert search.count("| English, commonest | 60 |") == 2
