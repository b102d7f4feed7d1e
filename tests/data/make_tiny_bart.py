"""Makes tiny_bart/, a model that knows two summaries by heart, and two small checkpoint files.

Run it in an environment that has PyTorch and transformers. The folder is laid out as the distilled
BARTs are, with no safetensors file and no tokenizer.json.
"""

import json
from pathlib import Path

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import BartConfig, BartForConditionalGeneration

DATA = Path(__file__).parent
FOLDER = DATA / "tiny_bart"

lessons = json.loads((FOLDER / "lessons.json").read_text())
texts = [f" {lesson[part]}" for lesson in lessons for part in ("text", "summary")]
tokenizer = ByteLevelBPETokenizer()
tokenizer.train_from_iterator(texts, special_tokens=["<s>", "<pad>", "</s>", "<unk>"])
tokenizer.save_model(str(FOLDER))
ids = [torch.tensor([[0, *tokenizer.encode(text).ids, 2]]) for text in texts]

torch.manual_seed(0)
sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
config = BartConfig(
    vocab_size=tokenizer.get_vocab_size(),
    d_model=32,
    max_position_embeddings=300,
    init_std=0.1,
    **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
)
model = BartForConditionalGeneration(config)
optimizer = torch.optim.Adam(model.parameters(), 5e-3)
for _ in range(500):
    loss = sum(model(ids[at], labels=ids[at + 1]).loss for at in range(0, len(ids), 2))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
print("loss", loss.item())
config.to_json_file(FOLDER / "config.json")
old_format = {"_use_new_zipfile_serialization": False}
torch.save(model.half().state_dict(), FOLDER / "pytorch_model.bin", **old_format)

table = torch.arange(12.0).reshape(3, 4)
views = {"whole": table, "turned": table.T, "tail": table[1:], "half": table.half()}
torch.save(views, DATA / "tensors_archive.bin")
torch.save(views, DATA / "tensors_stream.bin", **old_format)
