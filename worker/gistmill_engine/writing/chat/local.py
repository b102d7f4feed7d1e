"""An instruction model inside this process, on llama.cpp."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import Any

from gistmill_engine.context import Context
from gistmill_engine.models.single_file import single_file
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.chat import EXTRAS, USUAL_WINDOW, ChatReply, ChatRequest, is_overflow

DEFAULT_NAME, DEFAULT_MEGABYTES = "granite-4.0-micro", 2100
_DEFAULT = "ibm-granite/granite-4.0-micro-GGUF:granite-4.0-micro-Q4_K_M.gguf"
# Tokens read between one report of progress, or one chance to stop, and the next.
_BATCH = 128


class LocalModel:
    def __init__(self, file: Path, window: int, device: str, threads: int) -> None:
        import xllamacpp

        self._window = window
        self._parameters = own = xllamacpp.CommonParams()
        own.model.path, own.n_ctx, own.n_parallel = str(file), window, 1
        own.n_batch = own.n_ubatch = _BATCH
        own.cpuparams.n_threads = own.cpuparams_batch.n_threads = threads
        # Mapped, the weights would be counted twice once they are rearranged for the processor.
        own.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
        own.n_gpu_layers = -1 if device == "cuda" else 0
        own.cache_ram_mib, own.n_threads_http, own.verbosity = 0, 1, -1
        own.warmup = own.fit_params = own.ui = False
        # It always listens somewhere. Nothing can connect to a socket whose file is gone.
        with TemporaryDirectory() as folder:
            own.hostnames = [f"{folder}/s.sock"]
            self._server = xllamacpp.Server(own)

    def stream(self, requests: Sequence[ChatRequest]) -> Iterator[ChatReply]:
        """As `Context.chat`. Closing the iterator stops the model."""
        for request in requests:
            reply = ChatReply(request, window=self._window)
            for chunk in self._chunks(request) if request.prompt else ():
                if "error" not in chunk:
                    reply = reply.extended(chunk)
                elif is_overflow(str(chunk["error"])):
                    reply = replace(reply, finish="overflow")
                else:
                    raise GistmillError(
                        "model_failed",
                        "llama.cpp could not run the model. Set GISTMILL_LLM_MODEL to an "
                        "instruction model that has a chat template.",
                    )
                if not reply.finish:
                    yield reply
            yield replace(reply, finish=reply.finish or "stop")

    def _chunks(self, request: ChatRequest) -> Iterator[dict[str, Any]]:
        chunks: SimpleQueue[dict[str, Any] | None] = SimpleQueue()
        is_unwanted = Event()

        def hear(chunk: dict[str, Any]) -> bool:
            chunks.put(chunk)
            return is_unwanted.is_set()

        def run() -> None:
            try:
                body = request.body() | EXTRAS | {"return_progress": True}
                self._server.handle_chat_completions(body, hear)
            except (RuntimeError, ValueError) as error:
                chunks.put({"error": error})
            finally:
                chunks.put(None)

        thread = Thread(target=run)
        thread.start()
        try:
            yield from iter(chunks.get, None)
        finally:
            is_unwanted.set()
            thread.join()


_load = lru_cache(maxsize=1)(LocalModel)


def load_local(context: Context) -> LocalModel:
    settings = context.settings
    file = model_file(settings.llm_model or DEFAULT_NAME, context)
    try:
        return _load(file, settings.llm_context or USUAL_WINDOW, settings.device, settings.cores)
    except ImportError as error:
        message = f"llama.cpp cannot be loaded ({error}). On Debian, install libgomp1."
        raise GistmillError("missing_program", message) from error
    except RuntimeError:
        raise _unusable(file, "llama.cpp cannot load it") from None


def model_file(model: str, context: Context) -> Path:
    """`model` is the default's name, a GGUF file's path, or owner/repository:file."""
    file = single_file(model, {DEFAULT_NAME: _DEFAULT}, ".gguf", context)
    if not file.is_file():
        raise _unusable(model, "there is no such file")
    return file


def _unusable(model: object, cause: str) -> GistmillError:
    return GistmillError(
        "missing_model",
        f"{model} cannot be used for writing: {cause}. Set GISTMILL_LLM_MODEL to a GGUF file, as a "
        "path or as owner/repository:file on Hugging Face, or set GISTMILL_LLM_URL.",
    )
