"""Nothing on a page goes unchecked, and whatever a page points to is there."""

import re
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import pytest

from dev.install import ROOT
from tests.docs.examples import KINDS, MANUAL, PAGES, blocks, run, spans, tokens

PROGRAMS = r"(gistmill|make|python3?|pip|pytest|docker|curl|apt-get|brew|sudo|export|\.) "
SOURCE_FOLDERS = ("api", "benchmarks", "cli", "dev", "migrations", "shared", "tests", "training")


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def code_spans(page):
    return [span.content for span in spans(page, "code_inline")]


def anchors(page):
    """As GitHub makes them. Two headings alike would make the second's link mislead."""
    titles = [title.content for tag, title in pairwise(tokens(page)) if tag.type == "heading_open"]
    found = [re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles]
    assert len(set(found)) == len(found), f"{page.name} repeats a heading"
    return found


def test_every_block_is_of_a_kind_that_a_test_takes():
    assert [block for block in blocks() if not re.fullmatch("|".join(KINDS), block.kind)] == []
    for kind, module in KINDS.items():
        assert blocks(kind)
        assert Path(__file__).with_name(f"{module}.py").is_file()


@each(MANUAL)
def test_a_command_in_a_sentence_is_a_make_target_or_begins_one_that_is_run(page):
    scripts = "\n".join(block.code for block in blocks("sh(?! docker).*"))
    for command in (code for code in code_spans(page) if re.match(PROGRAMS, code)):
        if command.startswith("make "):
            # `make test` is what is running, and the others run for minutes or have their own test.
            assert run("sh", f"{command} --dry-run", ROOT)
        else:
            assert re.search(rf"(?m)(^|\(){re.escape(command)}(\s|\))", scripts), command


@each(PAGES)
def test_every_module_that_a_command_names_can_be_run(page):
    for name in re.findall(r"python3? -m ([\w.]+)", page.read_text()):
        module = find_spec(name)
        assert module, name
        if module.submodule_search_locations:
            module = find_spec(f"{name}.__main__")
        assert '__name__ == "__main__"' in Path(module.origin).read_text(), name


@each(PAGES)
def test_links_lead_to_a_file_and_a_heading(page):
    links = [link.attrs["href"] for link in spans(page, "link_open")]
    for link in links + [image.attrs["src"] for image in spans(page, "image")]:
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_readme_links_to_every_page():
    links = {link.attrs["href"] for link in spans(ROOT / "README.md", "link_open")}
    assert {f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")} <= links


@each(PAGES)
def test_the_source_files_that_a_page_names_exist(page):
    folders = [ROOT / name for name in (*SOURCE_FOLDERS, "worker")]
    paths = [str(path) for folder in folders for path in (folder, *folder.rglob("*"))]
    # Elsewhere a folder is one of the user's, or of the data sets.
    named = r"[\w/]+(\.py|/)" if page.name == "architecture.md" else r"[\w/]+\.py"
    for name in (code for code in code_spans(page) if re.fullmatch(named, code)):
        assert any(path.endswith(f"/{name.rstrip('/')}") for path in paths), name
