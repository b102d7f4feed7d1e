"""Summaries to read: `python -m benchmarks.unseen DATA_DIR`.

They are of the tenth of the working documents that `auto` was not trained on.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from dev.arguments import data_folder
from gistmill_engine.context import Context
from gistmill_engine.summary import summarize
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.options import Options
from training.ranker.labels import working_documents

if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        context = Context(EngineSettings(), Path(scratch))
        for record, document in working_documents(data_folder(), unseen=True):
            lines = [each.line for each in summarize([document], Options(), context).sentences]
            print(f"# {record['name']}", *lines, "", sep="\n")
