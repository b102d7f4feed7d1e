import pickle
import zipfile
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from gistmill_engine.models.checkpoints import read_checkpoint

DATA = Path(__file__).parents[2] / "data"


@pytest.mark.parametrize("file", ["tensors_archive.bin", "tensors_stream.bin"])
def test_both_of_pytorchs_formats_are_read_with_their_shared_storage(file):
    table = np.arange(12).reshape(3, 4)
    found = {name: read().tolist() for name, read in read_checkpoint(DATA / file).items()}
    expected = {"whole": table, "turned": table.T, "tail": table[1:], "half": table}
    assert found == {name: values.tolist() for name, values in expected.items()}


def test_a_checkpoint_may_hold_nothing_but_tensors(tmp_path):
    with zipfile.ZipFile(tmp_path / "weights.bin", "w") as archive:
        archive.writestr("weights/data.pkl", pickle.dumps({"rate": Fraction(1, 3)}))
    with pytest.raises(ValueError, match=r"fractions\.Fraction"):
        read_checkpoint(tmp_path / "weights.bin")
