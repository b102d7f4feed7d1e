"""What an OpenDocument file's styles make of a paragraph, a run or a slide."""

import re
from typing import Literal, NamedTuple

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.office.package import Element, Package, attribute
from gistmill_engine.readers.runs import Look

Role = Literal["title", "heading", "aside"]

_ROLES: dict[Role, re.Pattern[str]] = {
    "title": lazy(r"Title$"),
    "heading": lazy(r"Subtitle$|Heading_20_\d"),
    "aside": lazy(r"Caption$|Contents_20_\d|Bibliography|Preformatted|Source_20_Code"),
}
_FAMILIES = {"span": "text", "page": "drawing-page"}
_LONGEST_CHAIN = 20


class Style(NamedTuple):
    look: Look
    is_bold: bool
    role: Role | None


class OpenStyles:
    def __init__(self, package: Package) -> None:
        self._declared: dict[tuple[str, str], Element] = {}
        self._resolved: dict[tuple[str, str | None], Style] = {}
        if "styles.xml" in package:
            # The rest of that part, which is most of it, sets the headers and the master slides.
            for common in package.elements("styles.xml", "styles"):
                self.add(common)
                break

    def add(self, styles: Element) -> None:
        for style in styles.iterfind("{*}style"):
            space = style.tag.removesuffix("style")
            self._declared[style.get(f"{space}family"), style.get(f"{space}name")] = style

    def of(self, element: Element) -> Style:
        space, _, name = element.tag.rpartition("}")
        key = name, element.get(f"{space}}}style-name")
        if key not in self._resolved:
            self._resolved[key] = self._resolve(_FAMILIES.get(name, "paragraph"), key[1])
        return self._resolved[key]

    def _resolve(self, family: str, name: str | None) -> Style:
        settings: dict[str, str] = {}
        names: list[str] = []
        while name and len(names) < _LONGEST_CHAIN:
            names.append(name)
            if (style := self._declared.get((family, name))) is None:
                break
            for properties in style.iterchildren(
                "{*}text-properties", "{*}drawing-page-properties"
            ):
                own = {key.rpartition("}")[2]: value for key, value in properties.items()}
                settings = own | settings
            name = attribute(style, "parent-style-name")
        roles = (role for name in names for role, named in _ROLES.items() if named.match(name))
        return Style(
            _look(settings), settings.get("font-weight") in ("bold", "700"), next(roles, None)
        )


def _look(settings: dict[str, str]) -> Look:
    is_hidden = settings.get("display") == "none" or settings.get("visibility") == "hidden"
    if is_hidden or settings.get("text-line-through-style", "none") != "none":
        return "unseen"
    shift = settings.get("text-position", "").partition(" ")[0].strip("0.%")
    return "plain" if not shift else "lowered" if shift[0] == "-" or shift == "sub" else "raised"
