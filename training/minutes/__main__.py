"""Train the minutes model: `python -m training.minutes DATA_DIR`."""

from dev.arguments import data_folder
from gistmill_engine.models import trained
from training.minutes.examples import all_conversations
from training.minutes.fitting import train

if __name__ == "__main__":
    trained.write(trained.shipped("minutes"), train(all_conversations(data_folder())))
