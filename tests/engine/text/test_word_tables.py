from gistmill_engine.text.word_tables import WordTable


def test_listed_words_have_their_values_and_others_the_default():
    words = [f"w{number}" for number in range(2000)]
    table = WordTable(words[:1000], range(1000), otherwise=-1)
    assert table(words).tolist() == [*range(1000), *[-1] * 1000]


def test_a_table_or_a_list_may_be_empty():
    assert WordTable([], [], otherwise=1)(["dam"]).tolist() == [1]
    assert WordTable(["dam"], [2], otherwise=1)([]).tolist() == []
