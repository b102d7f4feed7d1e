import json
import os
import pty
import signal
import subprocess
import threading
from functools import partial

import psutil
import pytest

from dev.loopback import Reply
from dev.processes import wait_until
from dev.stack import GISTMILL
from gistmill.commands.each import summarize_each
from gistmill.commands.orders import Order
from gistmill_shared.schemas.options import Options
from tests import samples
from tests.calls import ended, held_job, submit
from tests.chat_servers import Scripted, says
from tests.cli.running import LOOPBACK, gistmill


@pytest.fixture
def report(tmp_path):
    file = tmp_path / "report.pdf"
    file.write_bytes(samples.pdf())
    return file


def test_help_has_examples_and_a_flag_for_every_option():
    shown = gistmill("summarize", "--help").stdout
    assert "gistmill summarize report.pdf" in shown
    assert all(f"--{name.replace('_', '-')}" in shown for name in Options.model_fields)


def test_each_sentence_is_printed_with_its_page(report):
    run = gistmill("summarize", report, "--percent", 100)
    expected = [f"[p. {1 + index // 4}] {text}" for index, text in enumerate(samples.SENTENCES)]
    assert (run.stdout.splitlines(), run.stderr, run.returncode) == (expected, "", 0)


def test_options_are_taken_as_people_type_them(report):
    typed = gistmill(
        "summarize", report, "--percent", "50%", "--method", "TextRank", "--json", "-o", "-"
    )
    plain = gistmill("summarize", report, "--percent", 50, "--method", "textrank", "--json")
    assert (typed.returncode, typed.stdout) == (0, plain.stdout)


def test_a_file_a_url_and_standard_input_make_one_summary(report, web):
    url = web.serve("/article", Reply(samples.page()))
    run = gistmill("summarize", report, url, "-", "--json", input="Otters came back.")
    result = json.loads(run.stdout)
    assert [source["format"] for source in result["sources"]] == ["pdf", "html", "txt"]
    for sentence in result["sentences"]:
        text = result["sources"][sentence["source"]]["text"]
        assert text[sentence["start"] : sentence["end"]] == sentence["text"]


def test_any_script_is_printed_in_an_ascii_locale():
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run = gistmill("summarize", "-", input="大坝周一启用。", env=os.environ | locale)
    assert run.stdout == "大坝周一启用。\n"


def test_the_format_follows_the_outputs_ending(report, tmp_path):
    run = gistmill("summarize", report, "--output", tmp_path / "out/summary.md")
    assert (run.stdout, run.returncode) == ("", 0)
    assert "(p. " in (tmp_path / "out/summary.md").read_text()


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["absent.pdf"], 1, "no file absent.pdf"),
        (["-"], 1, "no_text"),
        (["report.pdf", "--words", "many"], 2, "--words: "),
        (["report.pdf", "--words", 9, "--sentences", 1], 2, "one length"),
        (["report.pdf", "--format", "srt"], 2, "needs a recording"),
        (["report.pdf", "--json", "--output", "report.pdf"], 2, "overwrite"),
        (["report.pdf", "--language", "English"], 2, "--language: Give a two-letter code"),
        (["report.pdf", "--reader", "newspaper"], 2, "--reader newspaper reads only"),
        (["report.pdf", "--output", "new/"], 2, "Name a file"),
        ([".", "--each", "--output", "all.md"], 2, "is a folder"),
        (["."], 2, "--each"),
        ([samples.ARTICLE], 1, "standard input"),
        (["report.pdf", "--output", "summary.docx"], 2, "no .docx files"),
        (["-", "--output", "report.pdf/summary.md"], 1, "Cannot write"),
        ([".", "--each", "--output", "report.pdf"], 2, "is a folder"),
        (["report.pdf", "--server", "localhost:1"], 2, "not an address"),
    ],
)
def test_exit_codes_and_messages_name_the_cause(report, arguments, code, cause):
    run = gistmill("summarize", *arguments, cwd=report.parent, input="")
    assert (run.returncode, run.stdout) == (code, "")
    assert cause in run.stderr
    assert "Traceback" not in run.stderr


def test_each_walks_a_folder_past_a_bad_file_and_skips_what_is_done(report, tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/report.txt").write_text(samples.ARTICLE)
    (tmp_path / "more/.hidden").write_text("Not this.")
    (tmp_path / "broken.pdf").write_bytes(samples.pdf()[:200])
    out = tmp_path / "summaries"
    first = gistmill("summarize", tmp_path, "--each", "--format", "md", "--output", out)
    assert first.returncode == 1
    assert f"gistmill: {tmp_path}/broken.pdf is a damaged" in first.stderr
    assert "Traceback" not in first.stderr
    written = sorted(str(file.relative_to(out)) for file in out.rglob("*") if file.is_file())
    assert written == ["more/report.txt.md", "report.pdf.md"]
    (tmp_path / "broken.pdf").write_bytes(samples.pdf())
    again = gistmill("summarize", tmp_path, "--each", "--format", "md", "--output", out)
    assert again.returncode == 0
    assert "1 summarized, 2 already there, 0 failed" in again.stderr


def test_a_terminal_gets_progress_and_a_reel_is_written(tmp_path):
    reader, terminal = pty.openpty()
    command = [GISTMILL, "summarize", samples.JFK, "--output", tmp_path / "reel.m4a"]
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, text=True)
    os.set_blocking(reader, False)
    drawn = os.read(reader, 100_000)
    os.close(reader)
    os.close(terminal)
    assert b"%" in drawn
    assert run.stdout.startswith("[0:0")
    assert (tmp_path / "reel.m4a").read_bytes()[4:8] == b"ftyp"


def test_a_terminal_gets_each_written_sentence_while_the_model_goes_on(web, report):
    server, seen = Scripted(web), threading.Event()
    first, second = "The dam opened on Monday.", "The council promised a fish ladder."
    server.will(says(f"{first}\n", lambda _: seen.wait(120), second))
    reader, terminal = pty.openpty()
    command = [GISTMILL, "summarize", report, "--method", "written", "--style", "bullets"]
    environment = os.environ | {"GISTMILL_LLM_URL": server.url}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=terminal) as run:
        os.close(terminal)
        drawn = b""
        while first.encode() not in drawn:
            drawn += os.read(reader, 1000)
        assert run.poll() is None
        seen.set()
        assert run.stdout.read().decode() == f"- [p. 1] {first}\n- [p. 2] {second}\n"
    os.close(reader)


@pytest.mark.parametrize("each", [[], ["--each"]])
def test_ctrl_c_leaves_nothing_behind(web, tmp_path, each):
    release = threading.Event()
    url = web.serve("/slow", lambda _: release.wait(60) and None)
    environment = LOOPBACK | {"TMPDIR": str(tmp_path)}
    command = [GISTMILL, "summarize", url, *each, "--output", tmp_path / "out"]
    # A test run started in the background ignores SIGINT, and its children inherit that.
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, env=environment, stderr=subprocess.PIPE, preexec_fn=hear
    ) as process:
        wait_until(lambda: web.received)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    release.set()
    assert process.returncode == 130
    assert list(tmp_path.iterdir()) == []


def test_each_goes_on_when_the_process_that_reads_one_source_dies(web, report, tmp_path):
    release = threading.Event()
    url = web.serve("/slow", lambda _: release.wait(60) and None)
    command = [GISTMILL, "summarize", url, report, "--each", "--output", tmp_path / "out"]
    with subprocess.Popen(command, env=LOOPBACK, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: web.received)
        children = psutil.Process(process.pid).children()
        [reading] = [own for own in children if own.net_connections()]
        reading.kill()
        said = process.stderr.read()
    release.set()
    assert "The process that was reading it died." in said
    assert "1 summarized, 0 already there, 1 failed." in said


def test_each_tells_a_fault_of_its_own_from_a_process_that_died(report, capsys):
    unchecked = Order({"words": "many"}, None, None, None)
    assert summarize_each(unchecked, [report], None) == 1
    assert "A fault in Gistmill raised ValidationError. (crashed)" in capsys.readouterr().err


def test_a_server_gives_the_same_output(stack, report):
    there = gistmill("summarize", report, "--json", "--server", stack.url, env=stack.environment)
    assert there.stdout == gistmill("summarize", report, "--json").stdout
    assert gistmill("summarize", report, "--server", stack.url, "--key", "wrong").returncode == 3


def test_jobs_are_listed_shown_and_canceled(stack, web):
    done = ended(stack, submit(stack, text=samples.ARTICLE, title="The dam", sentences=1))
    held, release = held_job(stack, web)
    server = ("--server", f"{stack.url}/v1/")
    newest, older = stack.command("jobs", "list", "--limit", "2", *server).splitlines()
    assert newest.startswith(held["id"])
    assert older.endswith("succeeded  The dam")
    assert stack.command("jobs", "show", done["id"], *server).endswith(done["result"]["summary"])
    assert "canceled" in stack.command("jobs", "cancel", held["id"], *server)
    release.set()
