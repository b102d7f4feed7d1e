"""The manual's reference tables say what the code does."""

import re
import tomllib
from typing import get_args

import pytest
from typer.main import get_command

import gistmill
from dev.install import ROOT
from gistmill.commands import build_app
from gistmill_api.problems import problem
from gistmill_engine.readers.speech.whisper_model import SIZES
from gistmill_engine.readers.speech.whisper_sizes import whisper_size
from gistmill_shared.errors import Code, GistmillError
from gistmill_shared.schemas.methods import QUOTING_METHODS
from gistmill_shared.schemas.submissions import JobOptions
from gistmill_shared.schemas.support import LANGUAGES
from gistmill_shared.settings import Settings
from gistmill_worker.webhook_sender import RETRY_SECONDS
from tests.docs.examples import PAGES, only_block

pytestmark = pytest.mark.xdist_group("docs")

UNITS = {"": 1, "MiB": 2**20, "GiB": 2**30, "TiB": 2**40, "s": 1, "min": 60, "h": 3600}


def text_of(page):
    return (ROOT / "docs" / f"{page}.md").read_text()


def rows(page, heading):
    """The cells of every table whose first column has this heading."""
    tables = re.findall(rf"(?m)^\| {re.escape(heading)} \|.*\n.*\n((?:\|.*\n)+)", text_of(page))
    lines = "".join(tables).splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def named(page, heading):
    """Each name in such a first column, and the cell beside it."""
    return {name: row[1] for row in rows(page, heading) for name in re.findall("`(.+?)`", row[0])}


def amount(text):
    number, _, unit = text.replace(",", "").partition(" ")
    return int(number) * UNITS[unit]


def test_settings_and_their_defaults():
    listed = named("configuration", "`GISTMILL_`")
    assert set(listed) == {name.upper() for name in Settings.model_fields}
    # These depend on the machine.
    del listed["DATA_DIR"], listed["MODEL_DIR"], listed["QUICK_WORKERS"]
    for name, shown in listed.items():
        default = Settings.model_fields[name.lower()].default
        if isinstance(default, int | float):
            assert amount(shown) == default, name
        elif default:
            assert shown == f"`{default}`", name
        else:
            assert not re.fullmatch(r"`.*`|\d.*", shown), name


def test_every_setting_that_a_page_names_exists():
    names = {name for page in PAGES for name in re.findall(r"GISTMILL_(\w+)", page.read_text())}
    assert {name.lower() for name in names} <= {*Settings.model_fields, "server"}


def test_options():
    assert set(named("api", "Option")) == set(JobOptions.model_fields)


def test_the_commands_flags():
    flags = {
        flag for each in get_command(build_app()).commands["summarize"].params for flag in each.opts
    }
    options = {f"--{name.replace('_', '-')}" for name in JobOptions.model_fields}
    own = {flag for flag in flags - options if flag.startswith("--")}
    assert {flag.split()[0] for flag in named("clients", "Flag")} == own
    assert options - flags == {"--transient"}


def test_the_clients_methods():
    public = {name for name in vars(gistmill.Client) if name[0] != "_"} - {"close"}
    assert public <= set(re.findall(r"(?:`|client\.)(\w+)", text_of("clients")))


def test_routes_and_their_parameters(service):
    def parameters(operation):
        return {each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"}

    real = {
        f"{method.upper()} {path}": parameters(operation)
        for path, methods in service.http.get("/openapi.json").json()["paths"].items()
        for method, operation in methods.items()
    }
    listed = {
        route.partition("?")[0]: set(re.findall(r"(\w+)=", route))
        for route in named("api", "Route")
    }
    assert listed == real


def test_error_codes_and_their_statuses():
    listed = named("api", "Code")
    assert set(listed) == set(get_args(Code))
    del listed["crashed"]  # Its 500 comes from the handler of last resort.
    for code, status in listed.items():
        assert problem(GistmillError(code, "")).status_code == int(status or 422), code


def test_warnings():
    source = "".join(file.read_text() for file in (ROOT / "worker").rglob("*.py"))
    assert set(named("api", "Warning")) == set(re.findall(r'Notice\(\s*code="(\w+)"', source))


def test_metrics(service):
    real = re.findall(r"# TYPE gistmill_(\w+)", service.http.get("/metrics").text)
    assert set(named("operations", "`gistmill_`")) == set(real)


def test_methods():
    assert {"auto", *named("methods", "Method")} == set(QUOTING_METHODS)


def test_languages():
    assert only_block("text languages").split() == sorted(LANGUAGES)


def test_the_whisper_that_each_language_gets():
    table = rows("speech", "At least")
    assert table
    for size, download, languages in table:
        size = size.strip("`")
        assert {whisper_size(code, "tiny") for code in languages.split()} == {size}
        assert download in (f"{SIZES[size]} MB", f"{SIZES[size] / 1000:.1f} GB")


def test_the_waits_between_webhooks():
    waits = re.search("The waits are (.*?), each", text_of("webhooks"))[1]
    assert tuple(map(amount, re.split(", | and ", waits))) == RETRY_SECONDS


def test_every_dependency_has_its_reason():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed = project["dependencies"] + project["optional-dependencies"]["evaluate"]
    reasons = text_of("dependencies").lower()
    assert {re.match(r"[\w-]+", each)[0] for each in needed} <= set(re.findall(r"[\w-]+", reasons))
