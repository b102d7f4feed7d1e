from hypothesis import given, settings
from hypothesis import strategies as st

from gistmill_engine.writing.seq2seq.parts import Seam, Tokenized, cut, size_of


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.integers(1, 70), st.sampled_from(Seam)), min_size=1, max_size=30),
    st.integers(1, 5),
)
def test_every_token_is_in_a_part_that_fits(shapes, wanted):
    lines = [
        Tokenized("", [f"{row}.{at}" for at in range(size)], seam)
        for row, (size, seam) in enumerate(shapes)
    ]
    parts = cut(lines, wanted, room=50)
    assert all(0 < size_of(part) <= 50 for part in parts)
    tokens = [token for part in parts for line in part for token in line.tokens]
    assert tokens == [token for line in lines for token in line.tokens]


def test_a_part_ends_at_a_nearby_section_and_else_at_an_even_share():
    def sizes(section_at):
        seams = [Seam.SECTION if row == section_at else Seam.PARAGRAPH for row in range(20)]
        return [
            len(part) for part in cut([Tokenized("", ["a"] * 10, s) for s in seams], 1, room=150)
        ]

    assert sizes(section_at=12) == [12, 8]
    assert sizes(section_at=2) == [10, 10]
