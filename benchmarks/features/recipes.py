"""Each feature done with other tools.

python -m benchmarks.features.recipes RECIPE SUMMARIZER SOURCE...
"""

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks import peers
from benchmarks.features import meaning, readers

Summarizer = Callable[[str], str]
# From files or addresses, and what to summarize their text with, to what the user wanted.
Recipe = Callable[[Sequence[str], Summarizer], str]

SUMMARIZERS: dict[str, Summarizer] = {"summa": peers.summa_summary, "sumy": peers.sumy_summary}
# About as many as the rewriting model can read at once.
_WINDOW_WORDS, _WINDOW_SENTENCES = 700, 12


def _reading(read: Callable[[Path], str]) -> Recipe:
    return lambda files, summarize: summarize("\n".join(read(Path(file)) for file in files))


def _fetching(addresses: Sequence[str], summarize: Summarizer) -> str:
    from urllib.request import ProxyHandler, build_opener

    with build_opener(ProxyHandler({})).open(addresses[0]) as page:
        return summarize(readers.article(page.read().decode()))


def _video_page(addresses: Sequence[str], summarize: Summarizer) -> str:
    import webvtt
    from yt_dlp import YoutubeDL

    with YoutubeDL({"quiet": True, "no_warnings": True, "proxy": ""}) as site:
        [captions, *_] = site.extract_info(addresses[0], download=False)["subtitles"]["en"]
        cues = webvtt.from_string(site.urlopen(captions["url"]).read().decode())
    return summarize(readers.unwrapped(cue.text for cue in cues.captions))


def _srt(files: Sequence[str], summarize: Summarizer, export: bool = False) -> str:
    import srt

    cues = readers.srt_cues(Path(files[0]))
    summary = summarize(readers.unwrapped(cue.content for cue in cues))
    return str(srt.compose(cues)) if export else summary


def _vtt(files: Sequence[str], summarize: Summarizer, export: bool = False) -> str:
    cues = readers.vtt_cues(Path(files[0]))
    summary = summarize(readers.unwrapped(cue.text for cue in cues))
    return str(cues.content) if export else summary


def _reel(files: Sequence[str], summarize: Summarizer) -> str:
    import subprocess
    from tempfile import TemporaryDirectory

    segments = readers.segments(Path(files[0]))
    summary = summarize("".join(segment.text for segment in segments))
    chosen = [each for each in segments if each.text.strip()[:30] in summary] or segments[:1]
    clips = [
        argument
        for each in chosen
        for argument in ("-ss", str(each.start), "-to", str(each.end), "-i", files[0])
    ]
    join = ["-filter_complex", f"concat={len(chosen)}:1:1", "-preset", "veryfast"]
    with TemporaryDirectory() as folder:
        command = ["ffmpeg", "-v", "error", "-nostdin", *clips, *join, f"{folder}/reel.mp4"]
        subprocess.check_call(command)
    return summary


def _rewritten(text: str) -> str:
    environment, model = Path(os.environ["PEER_TRANSFORMERS"]), os.environ["PEER_REWRITING_MODEL"]
    return peers.transformers_summary(text, environment, model, readers.CORES)


def _rewriting(files: Sequence[str], _: Summarizer) -> str:
    words = Path(files[0]).read_text().split()
    starts = range(0, len(words), _WINDOW_WORDS)
    return " ".join(_rewritten(" ".join(words[at : at + _WINDOW_WORDS])) for at in starts)


def _shortening(files: Sequence[str], _: Summarizer) -> str:
    return _rewritten(peers.sumy_summary(Path(files[0]).read_text(), "luhn", _WINDOW_SENTENCES))


def _template(files: Sequence[str], _: Summarizer) -> str:
    import tomllib

    template = Path(__file__).parents[2] / "shared/gistmill_shared/templates/earnings.toml"
    questions = tomllib.loads(template.read_text())["questions"]
    return meaning.answers(Path(files[0]), list(questions.values()))


# These take no summarizer.
WITH_MODELS: dict[str, Recipe] = {
    "transformers": _rewriting,
    "sumy + transformers": _shortening,
    "sentence-transformers": lambda files, _: meaning.answers(Path(files[0]), [meaning.QUESTION]),
    "sentence-transformers, each question": _template,
    "sentence-transformers + k-means": lambda files, _: meaning.themes(Path(files[0])),
    "llama.cpp, map-reduce": lambda files, _: meaning.map_reduce(Path(files[0])),
}
RECIPES: dict[str, Recipe] = {
    "": _reading(Path.read_text),
    "pyromark": _reading(readers.markdown),
    "Resiliparse": _reading(lambda file: readers.article(file.read_text())),
    "urllib + Resiliparse": _fetching,
    "yt-dlp + webvtt-py": _video_page,
    "mailbox": _reading(readers.mbox),
    "re": _reading(readers.chat),
    "newspaper": _reading(peers.newspaper_text),
    "email": _reading(readers.mime),
    "email + Resiliparse": _reading(readers.mime),
    "pypdfium2": _reading(readers.pdf),
    "pdfplumber": _reading(lambda file: readers.unwrapped([peers.pdfplumber_text(file)])),
    "Tesseract": _reading(readers.picture),
    "pypdfium2 + Tesseract": _reading(readers.scanned_pdf),
    "office-oxide": _reading(readers.office),
    "docx2txt": _reading(readers.docx2txt),
    "lxml": _reading(readers.zipped_xml),
    "anydoc": _reading(readers.rtf),
    "srt": _srt,
    "srt, both ways": partial(_srt, export=True),
    "webvtt-py": _vtt,
    "webvtt-py, both ways": partial(_vtt, export=True),
    "csv": _reading(readers.delimited),
    "json": _reading(readers.json_rows),
    "calamine": _reading(readers.spreadsheet),
    "faster-whisper": _reading(lambda file: "".join(each.text for each in readers.segments(file))),
    "faster-whisper + ffmpeg": _reel,
    "Vosk": _reading(readers.vosk_transcript),
    **WITH_MODELS,
}


def follow(recipe: str, summarizer: str, sources: Sequence[str]) -> str:
    def summarize(text: str) -> str:
        if not text.strip():
            raise ValueError(f"{recipe} found no text in {sources[0]}, so its time means nothing.")
        return SUMMARIZERS[summarizer](text)

    return RECIPES[recipe](sources, summarize)


if __name__ == "__main__":
    print(follow(sys.argv[1], sys.argv[2], sys.argv[3:]))
