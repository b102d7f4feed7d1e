import subprocess
import sys

import pytest

import gistmill
from gistmill_engine.text.language import detect_language
from gistmill_shared.errors import GistmillError

TEXTS = {
    "en": "The dam opened on Monday. Farmers say that they have waited for years.",
    "hi": "नदी पर बना नया बाँध सोमवार को खुल गया। किसान इससे बहुत खुश हैं।",
    "mr": "नदीवरील नवीन धरण सोमवारी खुले झाले. त्यामुळे शेतकरी खूप आनंदी आहेत.",
    "de": "Der neue Damm ist seit Montag in Betrieb. Die Bauern freuen sich sehr.",
    "nl": "De nieuwe dam is maandag geopend. De boeren zijn er erg blij mee.",
    "es": "La nueva presa se abrió el lunes. Los agricultores están muy contentos.",
    "ru": "Новая плотина открылась в понедельник. Фермеры этому очень рады.",
    "ar": "افتتح السد الجديد يوم الاثنين. وقد فرح المزارعون بذلك كثيرا.",
    "zh": "新的大坝在周一正式启用。当地的农民都很高兴。",
    "ja": "新しいダムが月曜日に完成しました。農家はとても喜んでいます。",
    "ko": "새 댐이 월요일에 문을 열었습니다. 농부들은 매우 기뻐했습니다.",
}


@pytest.mark.parametrize("language", TEXTS)
def test_each_language_is_detected_and_summarized(language):
    result = gistmill.summarize(TEXTS[language], sentences=1)
    assert result.language == language
    assert 0.3 < len(result.summary) / len(TEXTS[language]) < 0.7


@pytest.mark.parametrize("text", ["Go now. Go now. Now go.", "Dams", "12 34", "😀", "..."])
def test_a_text_with_no_sign_of_a_language_counts_as_english(text):
    assert detect_language(text) == "en"


def test_an_opening_in_another_language_does_not_decide():
    assert detect_language(" ".join([TEXTS["en"]] * 5 + [TEXTS["de"]] * 100)) == "de"


def test_a_language_that_nothing_covers_is_refused():
    with pytest.raises(GistmillError, match="`xx` is not a supported language") as refusal:
        gistmill.summarize(TEXTS["en"], language="xx")
    assert refusal.value.code == "unsupported_language"


TOUR = (
    "The singer will tour again after two years away, with dates planned through late summer. "
    "Tickets go on sale this week, and one dollar from each goes toward her school charity.\n"
) + "Jun 5 Saskatoon SaskTel Centre. Jul 3 Uncasville Mohegan Rexall.\n" * 15
GATES = " ".join(f"They say that gate {number} has the key k{number}." for number in range(150))


@pytest.mark.parametrize(
    ("text", "method"), [(TEXTS["en"], "auto"), (TOUR, "auto"), (GATES, "lda")], ids=range(3)
)
def test_english_is_summarized_without_the_libraries_that_are_slow_to_load(text, method):
    call = f"gistmill.summarize({text!r}, method={method!r})"
    code = f"import sys, gistmill; {call}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded
    assert not {"scipy", "py3langid"} & set(loaded)
