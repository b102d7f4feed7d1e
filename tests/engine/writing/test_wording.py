from gistmill_engine.writing.wording import Capitals, sentences_of


def test_t5s_spacing_and_case_are_mended():
    capitals = Capitals(["The bill was sent by Ana Okafor to NASA.", "Then Bill paid for an iPad."])
    passage = "ana okafor sent the bill to nasa . it opened. an ipad costs 3.5 more"
    assert [capitals.restore(sentence) for sentence in sentences_of(passage, is_cut_off=False)] == [
        "Ana Okafor sent the bill to NASA.",
        "It opened.",
        "An iPad costs 3.5 more.",
    ]


def test_a_quotation_ends_its_sentence_though_bart_leaves_out_the_stop():
    passage = "She called it 'a very fine dam' Work took six years. He praised 'brave' Ana Okafor."
    assert sentences_of(passage, is_cut_off=False) == [
        "She called it 'a very fine dam'.",
        "Work took six years.",
        "He praised 'brave' Ana Okafor.",
    ]


def test_a_sentence_that_was_cut_off_is_dropped():
    passage = "Dr. Okafor opened the dam. It will supply the"
    assert sentences_of(passage, is_cut_off=True) == ["Dr. Okafor opened the dam."]
