"""Keeps the list of what portals4_handles.cocci leaves to a person. Runs inside spatch."""

import re
from pathlib import Path
from typing import Dict, Iterable, Iterator, Set

from coccilib.elems import Location

COMMENT_OR_LITERAL = re.compile(
    r"""/\*.*?\*/|//[^\n]*|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'""", re.DOTALL
)

examined: Set[int] = set()
reasons: Dict[int, str] = {}


def examine(places: Iterable[Location]) -> None:
    examined.update(int(place.line) for place in places)


def leave(places: Iterable[Location], reason: str) -> None:
    reasons.update((int(place.line), reason) for place in places)


def code_of(path: str) -> str:
    """The file without comments and literals, each line where it was."""
    text = Path(path).read_bytes().decode("latin-1")
    return COMMENT_OR_LITERAL.sub(lambda found: "\n" * found[0].count("\n") or " ", text)


def handle_names(code: str) -> Iterator[str]:
    for declarators in re.findall(r"\bptl_handle_\w+_t\s(?=([^;(){}]*))", code):
        yield from re.findall(r"(?:^|,)\s*(\w+)\s*(?=[\[,=]|$)", declarators)


def lines_that_compare(names: Iterable[str], code: str) -> Iterator[int]:
    indices = r"(?:\[[^\]]*\])*"
    name = rf"\b(?:{'|'.join(names)})\b{indices}"
    owners = rf"(?:\w+\)?{indices}(?:\.|->))*"
    on_the_left = rf"{name}\s*([=!]=)"
    on_the_right = rf"([=!]=)[\s(]*{owners}{name}(?![.(\[]|->)"
    for found in re.finditer(f"{on_the_left}|{on_the_right}", code):
        yield code.count("\n", 0, max(found.start(1), found.start(2))) + 1


def report(source: str, types: str) -> None:
    """Print "LINE: reason" for each place that is left.

    Coccinelle is silent on code that it cannot parse and on operands that it cannot
    type. Names are the only evidence there: enough to ask for a look, not to rewrite.
    """
    code = code_of(source)
    for line in lines_that_compare(set(handle_names(code_of(types) + code)), code):
        if line not in examined:
            reasons.setdefault(line, "this may compare handles, but cannot be parsed or typed")
    for line, reason in sorted(reasons.items()):
        print(f"{line}: {reason}", flush=True)
