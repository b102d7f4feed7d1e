"""From documents to a Result."""

from collections.abc import Sequence

from gistmill_engine.arrays import Scores, share_of_best
from gistmill_engine.context import Context
from gistmill_engine.finding import methods
from gistmill_engine.finding.ranker.judge import is_boilerplate
from gistmill_engine.finding.selection import Balance, select
from gistmill_engine.insights.keywords import find_keywords
from gistmill_engine.text.analysis import SENTENCES_AT_A_TIME, Analysis, analyse
from gistmill_engine.text.places import oldest_first, scored_spans, sentence_at
from gistmill_engine.text.tokens import count_words
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.methods import METHODS
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import (
    Answer,
    Minutes,
    Notice,
    Result,
    SourceInfo,
    Theme,
    set_out,
)
from gistmill_shared.schemas.support import check_language

_UNASKED_CHAPTERS_SECONDS = 20 * 60


def summarize(documents: Sequence[Document], options: Options, context: Context) -> Result:
    analysis = analyse(documents, options.language)
    check_language(options, analysis.language)
    scores = share_of_best(methods.score(options.method, analysis, context))
    if analysis.sentence_count > SENTENCES_AT_A_TIME:
        from gistmill_engine.models.allocator import give_back_memory

        # Ranking a long text leaves holes that its keyphrases' larger arrays cannot use.
        give_back_memory()
    method = METHODS[options.method]
    keywords = find_keywords(analysis, is_boilerplate(scores) & method.is_judged)
    chapters = None
    if _wants_chapters(documents, options):
        from gistmill_engine.insights.chapters import find_chapters

        general = scores if method.is_judged else methods.score("auto", analysis, context)
        chapters = find_chapters(analysis, general)
    warnings = [warning for document in documents for warning in document.warnings]
    answers = None
    if options.query or options.questions or options.template:
        scores, answers, notices = _ask(analysis, scores, options, context)
        warnings += notices
    if options.balance or "sentiment" in options.include:
        from gistmill_engine.insights import sentiment
    balance = Balance(*sentiment.sides(analysis)) if options.balance else None
    brief = None
    if method.writer:
        from gistmill_engine.writing.brief import Brief
        from gistmill_engine.writing.compose import compose

        is_unanswered = any(warning.code == "query_not_found" for warning in warnings)
        asked = options.model_copy(update={"query": None}) if is_unanswered else options
        brief = Brief(analysis, scores, asked, context, balance)
        rows, generated = compose(brief)
    else:
        rows, generated = oldest_first(analysis, select(analysis, scores, options, balance)), None
    sentences = [sentence_at(analysis, row, scores[row]) for row in rows]
    mood = sentiment.find_sentiment(analysis, sentences) if "sentiment" in options.include else None
    minutes, themes = _minutes_and_themes(analysis, options, context, warnings)
    lines = [own.text for own in generated] if generated else [own.line for own in sentences]
    # Its parts are valid already, and a command that starts cold is spared building a validator.
    result = Result.model_construct(
        summary=set_out(lines, options.style),
        method=options.method,
        style=options.style,
        language=analysis.language,
        sentences=sentences,
        keywords=keywords,
        sources=[_describe(document) for document in documents],
        warnings=warnings,
        scores=scored_spans(analysis, scores) if "scores" in options.include else None,
        chapters=chapters,
        sentiment=mood,
        minutes=minutes,
        themes=themes,
        generated=generated,
        answers=answers,
    )
    if brief:
        if method.is_instructed:
            from gistmill_engine.writing.chat.items import word_items

            word_items(brief, result)
        result.warnings += {warning.message: warning for warning in brief.warnings}.values()
    return result


def _wants_chapters(documents: Sequence[Document], options: Options) -> bool:
    """Asked for, or a long recording, its subtitles or its stored transcript."""
    return "chapters" in options.include or any(
        (document.duration or document.cues[-1].end_time) > _UNASKED_CHAPTERS_SECONDS
        for document in documents
        if document.cues
    )


def _ask(
    analysis: Analysis, scores: Scores, options: Options, context: Context
) -> tuple[Scores, list[Answer] | None, list[Notice]]:
    """The scores turned toward any query, the answers to any questions, and the warnings."""
    from gistmill_engine.finding.answering.finder import Finder
    from gistmill_engine.finding.query import focus
    from gistmill_engine.insights.answers import answer, questions_of

    finder, questions = Finder(analysis, context), questions_of(options, context)
    query = (options.query or "").strip()
    found = finder.find_all([question for _, question in questions] + [query] * bool(query))
    answers = [answer(*own, found[own[1]], finder.passages) for own in questions]
    warnings: list[Notice] = []
    if query:
        scores, warnings = focus(analysis, scores, query, finder, found[query])
    return scores, answers or None, finder.warnings + warnings


def _minutes_and_themes(
    analysis: Analysis, options: Options, context: Context, warnings: list[Notice]
) -> tuple[Minutes | None, list[Theme] | None]:
    """Each is imported only when it is asked for, to spare a plain summary the time."""
    minutes = themes = None
    if {"minutes", "themes"} & set(options.include):
        from gistmill_engine.insights.likeness import Likeness

        likeness = Likeness(analysis, context, warnings)
    if "minutes" in options.include:
        from gistmill_engine.insights.minutes import find_minutes

        minutes = find_minutes(analysis, likeness, context)
    if "themes" in options.include:
        from gistmill_engine.insights.themes import find_themes

        themes = find_themes(analysis, likeness, context)
    return minutes, themes


def _describe(document: Document) -> SourceInfo:
    return SourceInfo(
        name=document.name,
        format=document.format,
        title=document.title,
        author=document.author,
        date=document.date,
        words=count_words(document.text),
        pages=document.page_count,
        duration=document.duration,
        read_by=document.read_by,
    )
