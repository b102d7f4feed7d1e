from tests.reading import kinds, read

NOTES = """\
---
title: "Dam notes"
author: Valley Council
---
# The dam

The **river** dam [opened](https://example.com/dam) on
Monday.[^1] ![photo](dam.png)

- Two `small` towns
  - Forty farms

> It works &amp; it is quiet.

```python
print("Not a sentence.")
```

| Part | Cost |
|---|---|
| Wall | 6 |

<!-- Check the figures. -->
<script>alert("Not this either.")</script>
"""


def test_markup_goes_and_structure_stays():
    document = read(NOTES)
    assert kinds(document) == [
        ("heading", "The dam"),
        ("paragraph", "The river dam opened on Monday."),
        ("item", "Two small towns"),
        ("item", "Forty farms"),
        ("paragraph", "It works & it is quiet."),
        ("aside", 'print("Not a sentence.")'),
        ("aside", "Part | Cost"),
        ("aside", "Wall | 6"),
    ]
    assert (document.title, document.author) == ("Dam notes", "Valley Council")


def test_indented_paragraphs_with_a_little_markup_are_not_code():
    document = read("    The dam opened.\n\n    It is **very** tall.\n")
    assert kinds(document) == [("paragraph", "The dam opened."), ("paragraph", "It is very tall.")]


def test_a_readme_that_opens_with_html_is_still_markdown():
    document = read('<p align="center"><img src="logo.png"></p>\n\n# Dam\n\nIt *opened*.\n')
    assert kinds(document) == [("heading", "Dam"), ("paragraph", "It opened.")]
    assert document.title == "Dam"


def test_only_a_double_tilde_strikes_out():
    document = read("# Dam\n\nIt costs ~$5 (~$6) a ~~week~~ day, as `~/cost` says.\n")
    assert kinds(document)[1] == ("paragraph", "It costs ~$5 (~$6) a day, as ~/cost says.")
