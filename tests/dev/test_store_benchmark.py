from benchmarks import store


def test_its_own_statements_still_fill_both_databases(monkeypatch, capsys):
    monkeypatch.setattr(store, "FINISHED", 10)
    monkeypatch.setattr(store, "ROUNDS", 1)
    store.main()
    rows = capsys.readouterr().out.splitlines()[2:12]
    assert [row.split()[1] for row in rows] == 5 * ["SQLite"] + 5 * ["PostgreSQL"]
