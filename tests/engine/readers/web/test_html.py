import json
import textwrap

import pytest

from tests.reading import kinds, read, refusal, texts
from tests.samples import SENTENCES

MENU = "<nav>" + "".join(f"<a href='/{n}'>Section {n}</a> " for n in range(9)) + "</nav>"
FOOTER = "<footer><p>We use cookies to improve your visit. All rights reserved.</p></footer>"
ADVERT = "<div class='ad'><p>Buy one kettle today and get a second kettle free of charge.</p></div>"


def paragraphs(sentences=SENTENCES):
    return "".join(f"<p>{sentence}</p>" for sentence in sentences)


def page(body, head="<title>The dam opens | Valley News</title>"):
    return f"<!doctype html><html><head>{head}</head><body>{MENU}{body}{FOOTER}</body></html>"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("div class='article-body'", "div class='article-body'"),
        ("div class='entry-content'", "div class='entry-content-continued'"),
        ("section", "section"),
        ("article", "article"),
    ],
)
@pytest.mark.parametrize("cut", [2, 6])
def test_an_article_cut_by_an_advert_has_both_parts(first, second, cut):
    tag = first.split()[0]
    before, after = paragraphs(SENTENCES[:cut]), paragraphs(SENTENCES[cut:])
    body = f"<h1>The dam opens</h1><{first}>{before}</{tag}>{ADVERT}<{second}>{after}</{tag}>"
    assert texts(read(page(body))) == SENTENCES


def test_teasers_comments_and_appeals_are_left_out():
    body = (
        f"<article><h1>The dam opens</h1>{paragraphs(SENTENCES[:4])}"
        "<p><a href='/x'>TEN DAMS THAT YOU MUST SEE BEFORE THE SUMMER ENDS</a></p>"
        f"<p>Advertisement</p>{paragraphs(SENTENCES[4:])}"
        "<p>Follow us on the radio for more stories like this.</p></article>"
        "<div id='comments'><p>I walked past the dam and thought that it was ugly.</p></div>"
    )
    assert texts(read(page(body))) == SENTENCES


def test_structure_is_kept():
    body = (
        f"<article>{paragraphs(SENTENCES[:4])}<h2>What comes next</h2><ul><li>A fish ladder</li>"
        "</ul><table><tr><td>Wall</td><td>6</td></tr></table><pre>flow = 40</pre>"
        f"<p>The <code>gate</code> is\n<b>sh</b>ut.</p>{paragraphs(SENTENCES[4:])}</article>"
    )
    assert kinds(read(page(body)))[4:9] == [
        ("heading", "What comes next"),
        ("item", "A fish ladder"),
        ("aside", "Wall | 6"),
        ("aside", "flow = 40"),
        ("paragraph", "The gate is shut."),
    ]


@pytest.mark.parametrize(
    "content",
    [
        paragraphs(),
        page(paragraphs()).replace("<p>", "<P>").replace("</p>", ""),
        page(paragraphs()).replace(" the ", "\r\n the&nbsp;").encode("utf-16"),
        '<?xml version="1.0" encoding="UTF-8"?>\n' + page(paragraphs()),
        "<!-- saved from a browser -->\n" + page("<div>" * 400 + paragraphs()),
        page(f"<div>{'<br><br>'.join(SENTENCES)}</div>"),
        page(f"<table><tr><td><a href='/'>Home</a></td><td>{paragraphs()}</td></tr></table>"),
    ],
    ids=["fragment", "unclosed", "utf-16", "xhtml", "deep", "line-breaks", "layout-table"],
)
def test_a_page_written_any_way_gives_the_same_text(content):
    assert texts(read(content)) == SENTENCES


def test_a_page_too_deep_to_parse_is_refused_and_not_cut_short():
    error = refusal(page(paragraphs() + "<div>" * 3000 + paragraphs()))
    assert error.code == "too_large"
    assert "deep" in error.message


def test_a_closing_instruction_is_not_taken_for_an_appeal():
    sentences = [*SENTENCES, "Follow the river path to reach the dam."]
    assert texts(read(page(f"<article>{paragraphs(sentences)}</article>"))) == sentences


def test_a_pages_own_character_set_is_used():
    content = page("<p>Да, всё так.</p>", '<meta charset="koi8-r">').encode("koi8-r")
    assert read(content).text == "Да, всё так."


LINKED = {
    "headline": "The dam opens",
    "author": [{"name": "Ana Silva"}],
    "datePublished": "2024-05-06",
}


@pytest.mark.parametrize(
    ("head", "byline"),
    [
        (f"<script type='application/ld+json'>{json.dumps({'@graph': [LINKED]})}</script>", ""),
        (
            "<meta property='og:title' content='The dam opens'><meta name='author' content='Ana "
            "Silva'><meta property='article:published_time' content='2024-05-06T09:00:00Z'>",
            "",
        ),
        (
            "<title>Valley News: The dam opens</title>",
            "<h1>The dam opens</h1><p class='byline'>By Ana Silva</p><time datetime='2024-05-06'>",
        ),
    ],
    ids=["json-ld", "meta", "body"],
)
def test_title_author_and_date_are_found(head, byline):
    found = read(page(f"{byline}<article>{paragraphs()}</article>", head))
    assert (found.title, found.author, found.date) == ("The dam opens", "Ana Silva", "2024-05-06")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<noscript>You need to enable JavaScript to run this app.</noscript>", "JavaScript"),
        ("<p>JavaScript is disabled. Please switch to a supported browser.</p>", "JavaScript"),
        ("<div id='root'></div><script src='app.js'></script>", "JavaScript"),
        ("<h1>Access Denied</h1><p>The rules of the server ruled out the visit.</p>", "access"),
        ("<p>Checking your browser before accessing the site. This takes a moment.</p>", "access"),
        (
            f"<p>{SENTENCES[0]}</p><div class='paywall'>Subscribe to continue reading.</div>",
            "paywall",
        ),
        ("<h1>Page not found</h1><p>Try the search box, or go to the front page.</p>", "not found"),
    ],
)
def test_a_notice_is_a_failure_that_says_so(body, cause):
    error = refusal(page(body))
    assert error.code == "no_text"
    assert cause in error.message


def test_an_article_cut_off_by_a_paywall_carries_a_warning():
    document = read(page(f"<article>{paragraphs()}<p>Subscribe to keep reading.</p></article>"))
    assert texts(document) == SENTENCES
    assert [warning.code for warning in document.warnings] == ["paywall"]


@pytest.mark.parametrize(
    "sentences",
    [
        SENTENCES[:1],
        ["The dam opened."],
        ["Inspectors said that access was denied at the gate on Monday.", SENTENCES[4]],
    ],
)
def test_a_short_article_is_not_taken_for_a_notice(sentences):
    body = (
        f"<noscript>Please enable JavaScript.</noscript><article>{paragraphs(sentences)}</article>"
        "<aside>Log in to view comments</aside>"
    )
    head = "<title>Access denied to dam inspectors</title>"
    assert texts(read(page(body, head))) == sentences


def test_an_article_kept_only_as_data_for_scripts_is_read():
    data = json.dumps({"@type": "NewsArticle", "articleBody": " ".join(SENTENCES)})
    content = page("<div id='root'></div>", f"<script type='application/ld+json'>{data}</script>")
    assert read(content).text == " ".join(SENTENCES)


@pytest.mark.parametrize("reader", ["auto", "newspaper"])
def test_nothing_that_a_page_refers_to_is_fetched(reader, web):
    head = (
        f"<meta property='og:image' content='{web.url}/a.jpg'><link rel='canonical' "
        f"href='{web.url}/b'><meta http-equiv='refresh' content='0;url={web.url}/c'>"
    )
    body = f"<article><img src='{web.url}/d.jpg'>{paragraphs()}</article>"
    assert texts(read(page(body, head), reader=reader)) == SENTENCES
    assert web.received == []


def test_note_marks_are_dropped_and_powers_are_kept():
    marks = "It opened.<sup><a href='#a'>[1]</a></sup> It holds 9 m<sup>3</sup>.<sup>[who?]</sup>"
    document = read(page(f"<article>{paragraphs([marks, *SENTENCES])}</article>"))
    assert texts(document)[0] == "It opened. It holds 9 m³."


def test_a_text_file_shown_in_a_page_is_prose():
    text = "\n\n".join(textwrap.fill(sentence, 45) for sentence in SENTENCES)
    assert kinds(read(page(f"<pre>{text}</pre>"))) == [("paragraph", s) for s in SENTENCES]


@pytest.mark.parametrize(
    ("notice", "cause"),
    [
        ("Loading...", "JavaScript"),
        ("We use cookies and data to deliver our services and to show you adverts.", "cookies"),
        ("example.org needs to review the security of your connection first.", "denies access"),
        ("This story is for subscribers. Get all of them for $1 a week.", "paywall"),
    ],
)
def test_what_stands_in_for_an_article_is_not_summarized(notice, cause):
    error = refusal(page(f"<p>{notice}</p>"))
    assert error.code == "no_text"
    assert cause in error.message


def test_a_short_article_is_read_beside_a_cookie_banner():
    content = page(paragraphs([SENTENCES[0], "We use cookies to count our readers."]))
    assert SENTENCES[0] in texts(read(content))


ITEMS = ["Ferries use the south berth until June.", "The fuel dock shuts on weekday mornings."]


@pytest.mark.parametrize("holder", ["{}", "<div>{}</div>", "<article>{}</article>"])
@pytest.mark.parametrize("cut", [0, 4, 8])
@pytest.mark.parametrize(
    "listing",
    [
        "<ul><li>{}</li><li>{}</li></ul>",
        "<ol><li><p>{}</p><ul><li>{}</li></ul></li></ol>",
        "<dl><dd>{}</dd><dd>{}</dd></dl>",
        "<blockquote>{}</blockquote><blockquote><p>{}</p></blockquote>",
        "<table><tr><td>{}</td><td>{}</td></tr></table>",
        "<div class='scroll'><table><tr><td><div>{}</div></td></tr><tr><td><p>{}</p></table></div>",
    ],
)
def test_lists_and_cells_among_the_paragraphs_are_kept(listing, cut, holder):
    body = paragraphs(SENTENCES[:cut]) + listing.format(*ITEMS) + paragraphs(SENTENCES[cut:])
    assert texts(read(page(holder.format(body)))) == [*SENTENCES[:cut], *ITEMS, *SENTENCES[cut:]]


@pytest.mark.parametrize("count", [1, 8])
def test_a_page_laid_out_in_nested_tables_is_whole(count):
    rows = "".join(f"<tr><td>{text}</td></tr>" for text in SENTENCES[:count])
    inner = (
        f"<table>{rows}<tr><td>Berth</td><td>14</td></tr></table><table><tr><td>{ITEMS[0]}</table>"
    )
    body = f"<table><tr><td><table><tr><td>{inner}</table></table>"
    assert texts(read(page(body))) == [*SENTENCES[:count], "Berth | 14", ITEMS[0]]


def test_an_infobox_is_not_summarized():
    box = f"<table class='infobox vcard'><tr><th>Use</th><td>{ITEMS[0]}</td></tr></table>"
    found = kinds(read(page(f"<article>{box}{paragraphs()}</article>")))
    assert [text for kind, text in found if kind != "aside"] == SENTENCES


def test_an_article_that_a_script_would_show_is_read():
    body = "<script src='a.js'></script><style>.on{display:none}</style>"
    body += f"<div class='on'>{paragraphs()}</div>"
    assert texts(read(page(body))) == SENTENCES


def test_a_paragraph_of_very_many_spans_is_whole():
    words = "".join(f"<span>{word}</span> " for word in " ".join(SENTENCES * 300).split())
    assert read(page(f"<p>{words}</p>")).text == " ".join(SENTENCES * 300)


def test_a_document_with_no_site_around_it_is_read_whole():
    rows = "<tr><td>Class of shares</td><td>Common stock</td><td>The exchange</td></tr>" * 9
    body = f"<table>{rows}</table>" + "".join(
        f"<div><span>{text}</span></div>" for text in SENTENCES
    )
    found = kinds(read(f"<html><body>{body}</body></html>"))
    assert [text for kind, text in found if kind != "aside"] == SENTENCES


def test_a_page_named_so_may_open_with_other_text():
    assert texts(read("{% extends 'base' %}" + paragraphs(), "dam.html"))[-8:] == SENTENCES


def test_a_closing_list_of_single_words_is_kept():
    body = f"<article>{paragraphs()}<h2>Bring</h2><ul><li>Boots</li><li>Maps</li></ul></article>"
    assert texts(read(page(body))) == [*SENTENCES, "Bring", "Boots", "Maps"]
