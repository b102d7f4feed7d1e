"""The three-letter labels (ISO 639-2) that tracks carry, as two-letter codes."""

import re

_LABELS = """
    af:afr am:amh ar:ara as:asm az:aze be:bel bg:bul bn:ben bo:bod,tib bs:bos ca:cat cs:ces,cze
    cy:cym,wel da:dan de:deu,ger el:ell,gre en:eng eo:epo es:spa et:est eu:eus,baq fa:fas,per fi:fin
    fr:fra,fre ga:gle gl:glg gu:guj ha:hau he:heb hi:hin hr:hrv hu:hun hy:hye,arm id:ind is:isl,ice
    it:ita ja:jpn ka:kat,geo kk:kaz km:khm kn:kan ko:kor ku:kur ky:kir la:lat lo:lao lt:lit lv:lav
    mi:mri,mao mk:mkd,mac ml:mal mn:mon mr:mar ms:msa,may mt:mlt my:mya,bur nb:nob ne:nep
    nl:nld,dut nn:nno no:nor or:ori pa:pan pl:pol ps:pus pt:por ro:ron,rum ru:rus si:sin sk:slk,slo
    sl:slv so:som sq:sqi,alb sr:srp sv:swe sw:swa ta:tam te:tel tg:tgk th:tha tl:tgl,fil tr:tur
    uk:ukr ur:urd uz:uzb vi:vie yo:yor zh:zho,chi,cmn zu:zul
"""
_CODES = {label: entry[:2] for entry in _LABELS.split() for label in entry[3:].split(",")}


def two_letter_code(label: str) -> str | None:
    """`label` may also be a tag such as pt-BR."""
    language = re.split("[-_]", label.lower())[0]
    return language if len(language) == 2 else _CODES.get(language)
