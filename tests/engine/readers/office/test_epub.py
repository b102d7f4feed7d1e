import pytest

from tests.office_files import epub
from tests.reading import kinds, read, refusal, texts


def test_a_books_contents_are_asides_and_its_author_is_kept():
    document = read(epub(['<p><a href="c1.xhtml">The dam</a></p>', "<p>It <i>opened</i>.</p>"]))
    assert kinds(document) == [("aside", "The dam"), ("paragraph", "It opened.")]
    assert document.author == "Valley Council"


@pytest.mark.parametrize(
    "front",
    [
        '<section epub:type="frontmatter imprint"><p>{}</p></section>',
        '<div role="doc-colophon"><p>{}</p></div>',
        "<h2>Imprint</h2><p>{}</p>",
    ],
)
def test_an_imprint_is_an_aside(front):
    story = "<h2>One</h2><p>The dam opened on Monday.</p>"
    found = kinds(read(epub([front.format("Volunteers made it."), story])))
    assert ("aside", "Volunteers made it.") in found
    assert found[-1] == ("paragraph", "The dam opened on Monday.")


def test_ruby_formulas_and_empty_tags_break_no_sentence():
    chapter = (
        '<script src="a.js"/><title/><p><a id="a"/>'
        "<ruby>館<rp>(</rp><rt>かん</rt><rp>)</rp></ruby>は"
        "<math><semantics><msup><mn>10</mn><mn>5</mn></msup><annotation>10^5</annotation>"
        "</semantics></math>円です。</p>"
    )
    assert texts(read(epub([chapter]))) == ["館は10⁵円です。"]


def test_a_linked_style_sheet_counts():
    chapter = '<link href="a.css"/><p>It holds 10<span class="up">5</span> tonnes.</p>'
    sheet = {"a.css": ".up { position: relative; top: -0.33em }"}
    assert texts(read(epub([chapter], parts=sheet))) == ["It holds 10⁵ tonnes."]


def test_a_book_with_drm_says_that_it_is_locked():
    parts = {
        "META-INF/encryption.xml": '<encryption><CipherReference URI="c0.xhtml"/></encryption>'
    }
    assert refusal(epub(["<p>x</p>"], parts=parts)).code == "password_required"
