"""What a Word file's styles make of a paragraph, and how they and its own properties set a run."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.office.package import Element, attribute
from gistmill_engine.readers.runs import Look
from gistmill_shared.schemas.documents import BlockKind

# Each of `_SETTINGS` that is given, with its value.
Settings = dict[str, str]

# Built-in styles keep their English names in the file, whatever language Word runs in.
_ROLES: dict[BlockKind, re.Pattern[str]] = {
    "aside": lazy(r"toc|index|caption|.*bibliography|table of|html pre|(source )?code"),
    "heading": lazy(r"heading|title|subtitle"),
    "item": lazy(r"list"),
}
_LEVEL = lazy(r"title$|heading ?(\d)")
_SWITCHES = ("vanish", "strike", "dstrike")
_SETTINGS = frozenset((*_SWITCHES, "vertAlign", "rStyle"))
SHIFTS: dict[str | None, Look] = {"superscript": "raised", "subscript": "lowered"}
_OFF = ("0", "false", "off")
_LONGEST_CHAIN = 20


class WordStyles:
    def __init__(self, styles: Iterable[Element]) -> None:
        """A file has many more styles than it uses, so they are read only as far as is needed."""
        self._unread = iter(styles)
        self._styles: dict[str | None, Element] = {}
        self.role = cache(self._role)
        self.settings = cache(self._settings)

    def look(self, properties: Element, inherited: Settings) -> Look:
        """Of a run with these properties, in a paragraph whose style has those settings."""
        settings = _given(properties)
        if "rStyle" in settings:
            settings = self.settings(settings["rStyle"]) | settings
        return look_of(inherited | settings) if settings or inherited else "plain"

    def _role(self, key: str) -> tuple[BlockKind | None, int | None]:
        """Its kind and, for a heading, its level. The title's is 0."""
        names = [attribute(style.find("{*}name"), "val") or "" for style in self._chain(key)]
        for position, name in enumerate(map(str.lower, (*names[:2], key))):
            for kind, pattern in _ROLES.items():
                if pattern.match(name):
                    level = _LEVEL.match(name)
                    # A style is often based on the title's only for its type.
                    is_own = level and (level[1] or position == 0)
                    return kind, int(level[1] or 0) if level and is_own else None
        return None, None

    def _settings(self, key: str) -> Settings:
        settings: Settings = {}
        for style in self._chain(key):
            settings = _given(style.find("{*}rPr")) | settings
        return settings

    def _find(self, key: str) -> Element:
        while key not in self._styles and (style := next(self._unread, None)) is not None:
            self._styles[attribute(style, "styleId")] = style
        return self._styles.get(key)

    def _chain(self, key: str | None) -> Iterator[Element]:
        for _ in range(_LONGEST_CHAIN):
            if key is None or (style := self._find(key)) is None:
                return
            yield style
            key = attribute(style.find("{*}basedOn"), "val")


def look_of(settings: Settings) -> Look:
    if any(settings.get(switch, "0") not in _OFF for switch in _SWITCHES):
        return "unseen"
    return SHIFTS.get(settings.get("vertAlign"), "plain")


def is_on(switch: Element) -> bool:
    return switch is not None and attribute(switch, "val") not in _OFF


def _given(properties: Element) -> Settings:
    if properties is None or not len(properties):
        return {}
    return {
        name: attribute(child, "val") or ""
        for child in properties
        if (name := child.tag.rpartition("}")[2]) in _SETTINGS
    }
