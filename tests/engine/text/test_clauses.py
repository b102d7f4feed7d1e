import pytest

import gistmill

BODY = (
    "The customer shall keep the goods dry, and shall tell the supplier of any damage at once, "
    "in writing."
)


def heading_of_last(text):
    return gistmill.summarize(text, percent=100, method="lead").sentences[-1].heading


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        (BODY, None),
        (f"# Care\n\n{BODY}", "Care"),
        (f"4.1 Care of Goods. {BODY}", "4.1 Care of Goods"),
        (f"It was agreed. 12.3 CARE AND STORAGE. {BODY}", "12.3 CARE AND STORAGE"),
        (f"Section 7. Care: {BODY}", "Section 7. Care"),
        (f"1. Price. It is fixed.\n\n2. Care. {BODY}", "2. Care"),
        (f"4.1 Care. It matters.\n\n4.1.2 {BODY}", "4.1 Care"),
        (f"# Duties\n\n4.1 Price. It is fixed.\n\n4.2 {BODY}", "Duties"),
        (f"# Duties\n\nIt is so.\n\n<PAGE>\n\n{BODY}", "Duties"),
        (f"They lost in round 2. Mr. Lee left. {BODY}", None),
        (f"(b) Care. {BODY}", "(b) Care"),
        (f"It is agreed.\n\nCare of Goods\n\n{BODY}", "Care of Goods"),
        (f"# Duties\n\nIt is so.\n\n# Page 7 of 15\n\n{BODY}", "Duties"),
        (f"{BODY[:-1]} or by\n\nRegistered Post.\n\n{BODY}", None),
        (f"Dear Ana Lee,\n\n{BODY}", None),
    ],
)
def test_a_sentence_has_the_nearest_heading_or_clause_title(text, heading):
    assert heading_of_last(text) == heading
