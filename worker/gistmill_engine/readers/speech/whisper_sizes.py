"""Which size of Whisper a language needs, by the error rates that its makers published."""

from gistmill_engine.readers.speech.whisper_model import SIZES
from gistmill_shared.errors import GistmillError

# Words wrong in 100 on FLEURS (characters, for ja, th and zh), from the appendix of Radford et al.
# 2022, "Robust Speech Recognition via Large-Scale Weak Supervision". The last figure is that of
# large-v2, which OpenAI says that large-v3-turbo is about level with. Languages that no size
# gets half right are left out.
_COLUMNS = ("tiny", "base", "small", "medium", "large")
_FLEURS = """
    af  91  82  61  45  37    ar  63  49  31  20  16    az  93  76  49  33  23
    be  94  91  75  60  45    bg  81  65  37  21  15    bs  82  67  39  24  16
    ca  43  29  16  10   7    cs  83  66  38  21  13    cy 101  85  59  41  33
    da  82  58  33  20  14    de  28  18  10   7   5    el  67  54  31  19  13
    en  12   9   6   4   4    es  16  10   6   4   3    et  95  78  51  30  22
    fa 102  86  56  41  33    fi  60  43  24  14  10    fr  41  29  15   9   8
    gl  55  47  30  21  15    he  72  62  44  33  27    hi 102 101  38  27  22
    hr  79  59  33  19  13    hu  84  65  39  24  17    hy 119 126  87  60  45
    id  52  33  16  10   7    is 113  96  73  50  38    it  30  18  10   5   4
    ja  37  23  12   7   5    kk 165 109  70  49  38    kn 101 107 100  78  37
    ko  36  28  20  16  14    lt  99  87  66  41  28    lv  92  80  53  32  23
    mi  95  78  60  78  39    mk  73  60  37  22  17    mr 100 100  60  63  38
    ms  51  35  19  12   9    ne 102 102  70  54  47    nl  49  33  16  10   7
    no  62  44  24  13  10    pl  46  31  15   8   5    pt  20  13   7   5   4
    ro  75  56  30  20  14    ru  31  21  11   7   6    sk  77  61  33  17  12
    sl  87  75  49  32  23    sr  84  64  42  45  34    sv  53  37  21  11   9
    sw 101  93  74  53  39    ta 100  59  35  23  18    th  59  38  22  15  12
    tl  66  46  28  19  14    tr  43  28  16  10   8    uk  51  38  19  12   9
    ur  65  52  37  28  23    vi  60  41  21  13  10    zh  41  34  21  12  15
"""
_CELLS = _FLEURS.split()
_ERRORS = {
    code: dict(zip(_COLUMNS, map(int, rates), strict=True))
    for code, *rates in (_CELLS[row : row + 6] for row in range(0, len(_CELLS), 6))
}
# FLEURS has no Nynorsk.
_ERRORS["nn"] = _ERRORS["no"]
_GOOD, POOR, _USELESS = 21, 30, 40
# medium is never chosen unasked: this is half the download, and makes fewer errors.
_BEST = "large-v3-turbo"


def error_rate(language: str, size: str) -> int:
    return _ERRORS[language][size.partition(".")[0].partition("-")[0]]


def whisper_size(language: str, setting: str) -> str:
    """The size that the operator set, or a larger one where the language needs it."""
    if language not in _ERRORS:
        raise GistmillError(
            "unsupported_language",
            f"Whisper cannot transcribe `{language}` well enough to summarize. Install a Vosk "
            "model for it, or send `language` if the speech is in another.",
        )
    if language == "en":
        return setting
    size = setting.removesuffix(".en")
    for each in (size, "base", "small"):
        if not is_smaller(each, size) and error_rate(language, each) <= _GOOD:
            return each
    return _BEST if is_smaller(size, _BEST) else size


def judging_size(language: str, setting: str) -> str:
    """The size to ask whether speech really is in `language`."""
    if language in _ERRORS:
        return whisper_size(language, setting).removesuffix(".en")
    return "small" if is_smaller(setting, "small") else setting.removesuffix(".en")


def usable_sizes(language: str) -> list[str]:
    """Those that will do when the right one cannot be had, the best first."""
    sizes = [size for size in reversed(SIZES) if not size.endswith(".en")]
    return [size for size in sizes if error_rate(language, size) <= _USELESS]


def is_smaller(size: str, other: str) -> bool:
    return list(SIZES).index(size) < list(SIZES).index(other)
