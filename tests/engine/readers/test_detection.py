import gzip

import pytest

from tests import office_files, samples
from tests.reading import read, refusal, texts, turns

FRENCH = "Le barrage a été inauguré lundi, près de la rivière. Il coûte 5 € – c’est peu."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((FRENCH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        *((FRENCH, name) for name in ("utf-32", "cp1252", "mac_roman")),
        ("El niño comió en la estación.", "latin-1"),
        ("Plain words first. " * 20_000 + "Then the café’s naïve façade.", "utf-8"),
        ("Плотина открылась в понедельник после шести лет строительства.", "cp1251"),
        ("Přehrada byla otevřena v pondělí po šesti letech stavby.", "cp1250"),
        ("ダムは月曜日に開通しました。農家は喜んでいます。", "shift_jis"),
        ("大坝周一启用。农民很高兴。电价下降了。", "gbk"),
    ],
    ids=lambda value: value[:9],
)
def test_text_is_read_in_any_common_encoding(text, encoding):
    assert read(text.encode(encoding)).text == text


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_hard_wrapped_text_is_one_paragraph_with_any_line_ending(end):
    text = "The river dam powers\ntwo towns. The river dam cost\nnine million."
    assert texts(read(text.replace("\n", end))) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Yes, the dam opened.\nNo, it was not late.\nWell, it cost more.\nStill, it works.\n",
        "Dear council,\nThe dam is loud,\nand the fish are gone,\nso please act.\n",
        "Comments\nThe dam opened on Monday and\npowers two towns.\n",
        "\tThe dam opened on Monday.\n\tIt powers two towns.\n\tIt cost a lot.\n",
        "It cost 1,200 in May.\nIt cost 1,400 in June.\nIt cost 1,900 in July.\n",
        "A page starts with an <html> tag and has a <body> in it.",
        "Files that begin with %PDF-1.7 are opened by the viewer.",
        "<Ana> The dam opened.\n<Ben> Good news.",
        "[1] The dam opened on Monday.",
        "{Draft} The dam opened on Monday.",
        "We are # 1 in dams, and 2 ** 3 is 8.",
    ],
)
def test_prose_that_resembles_another_format_is_kept_as_it_is(text):
    document = read(text)
    assert (document.format, document.text) == ("txt", text)


@pytest.mark.parametrize(
    "table",
    [
        "name\tcomment\n" + "wall\tfine so far\n" * 50,
        "|part|cost|\n|---|---|\n" + "|wall|4|\n" * 50,
    ],
    ids=["tabs", "markdown"],
)
@pytest.mark.parametrize("layout", ["{prose}\n\n{table}", "{table}\n{prose}"])
def test_a_document_with_a_long_table_in_it_keeps_its_prose(table, layout):
    assert samples.ARTICLE in read(layout.format(prose=samples.ARTICLE, table=table)).text


def test_colour_codes_and_padding_are_not_text():
    assert read(f"\x1b[32m{samples.ARTICLE}\x1b[0m\0\x1a").text == samples.ARTICLE


def test_text_is_read_however_much_of_it_is_coloured():
    coloured = "".join(f"\x1b[1;31m\x1b[K{word}\x1b[m " for word in samples.ARTICLE.split())
    assert read(coloured).text.split() == samples.ARTICLE.split()


def test_a_pdf_is_found_behind_a_servers_stray_output():
    assert read(b"Warning: headers already sent\n" + samples.pdf()).format == "pdf"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (office_files.zipped({"notes.txt": "The dam opened."}), "archive"),
        (gzip.compress(b"The dam opened.", mtime=0), "archive"),
        (b'<?xml version="1.0"?><rss><channel><title>News</title></channel></rss>', "XML"),
        (office_files.compound({"Thumbs": b"x"}), "office file"),
    ],
    ids=["zip", "gzip", "xml", "compound"],
)
def test_a_file_that_is_no_document_is_told_what_it_is(content, cause):
    error = refusal(content)
    assert error.code == "unsupported_format"
    assert cause in error.message


TALK = [
    ("Ana", "The dam opens on Monday."),
    ("Ben Okafor", "Has the wall been inspected?"),
    ("Ana", "It was inspected in May."),
    ("Ben Okafor", "Then we are ready."),
]
LINES = [f"{speaker}: {text}" for speaker, text in TALK]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(LINES),
        "\r\n\r\n".join(LINES).encode("utf-16"),
        "\n".join(f"**{speaker}:** {text}" for speaker, text in TALK),
        office_files.docx("".join(map(office_files.paragraph, LINES))),
        office_files.rtf(LINES),
        "speaker,text\n" + "".join(f"{speaker},{text}\n" for speaker, text in TALK),
    ],
    ids=["txt", "utf-16", "md", "docx", "rtf", "csv"],
)
def test_a_transcript_keeps_its_speakers_however_it_is_saved(content):
    assert turns(read(content)) == TALK
