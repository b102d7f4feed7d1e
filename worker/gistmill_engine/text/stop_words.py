"""The words of each language that say nothing of a text's subject."""

from functools import cache

# What people say while they think, or to show that they are listening.
FILLERS = frozenset(
    """
    ah aha alright eh er erm hm hmm huh kay mhm mm mmm nah oh ok okay ooh oops uh uhm um
    yeah yep yup
    """.split()
)

# stopwordsiso's English list has 1,300 words, "computer", "fire" and "research" among them.
_ENGLISH = """
    a an the this that these those some any each every either neither both all another other
    others such no none own same much many more most few less several enough
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves
    who whom whose which what whoever whatever whichever when where why how whenever wherever
    someone somebody something anyone anybody anything everyone everybody everything nobody nothing
    am is are was were be been being have has had having do does did doing
    can cannot could may might must shall should will would ought gonna wanna gotta
    about above across after against along among around as at before behind below beside besides
    between beyond by down during except for from in into of off on onto out over per since
    through throughout till to toward towards under until up upon via with within without
    and but or nor so yet if unless because although though while whereas whether than
    again almost already also always else even ever here however indeed instead just maybe
    moreover never not now often once only otherwise perhaps quite rather really still then there
    thereby therefore thereof thus too very well yes etc e.g i.e et al
    i'm i've i'll i'd you're you've you'll you'd he's he'll he'd she's she'll she'd it's it'll it'd
    we're we've we'll we'd they're they've they'll they'd that's that'll that'd there's here's
    what's who's where's how's let's isn't aren't wasn't weren't hasn't haven't hadn't don't
    doesn't didn't can't couldn't won't wouldn't shouldn't mustn't ain't
    b c d e f g h j k l m n o p q r s t u v w x y z
"""

# Common function words that stopwordsiso lacks.
_ADDITIONS = {
    "hi": """
        मैं हम आप तुम उसने उन्होंने उनसे उसका उसकी अब क्या क्यों लेकिन क्योंकि गए गई रही होगा होगी
        किए जाएगा वाली वाला तथा एवं अगर ये वो हूँ हूं थीं सकती दी अपने द्वारा
    """,
    "mr": """
        आहेत नाहीत होतो असतो असते असतात असेल असं हा हे ती तो ते त्यांनी त्यांना त्यांचे त्यांची
        त्यांचा त्याने त्याला त्यात त्यामुळे यांनी यांचे यांची यांचा यामुळे आम्ही तुम्ही आपण आपल्या
        किंवा परंतु कारण जर जे ज्या जो सुद्धा देखील साठी मध्ये नंतर केल्या झाल्या आल्या तसेच
    """,
}


@cache
def stop_words(language: str) -> frozenset[str]:
    """In lower case, with straight apostrophes. Empty for a language that has no list."""
    if language == "en":
        return frozenset(_ENGLISH.split()) | FILLERS
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language)) | set(_ADDITIONS.get(language, "").split())
