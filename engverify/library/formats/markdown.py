"""Markdown, with the front matter, HTML tables and template tags that site generators add to it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from engverify.library.content import Place
from engverify.library.formats.characters import typed
from engverify.library.formats.decoding import text_lines
from engverify.library.formats.draft import Draft
from engverify.library.formats.piped import piped_tables
from engverify.library.formats.tables import add_table

_TEMPLATE_TAG = re.compile(r"\{%-? ?\w+ ?([^{}]*?) ?-?%\}|\{\{ [^{}]* \}\}|\{:[^{}]*\}|\{#[\w-]+\}")
_IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()]*\)|<img\b[^<>]*>")
_LAYOUT_TAG = re.compile(r"</?(?:a|p|div|span|section|figure|figcaption|center|ul|ol|li)(?: [\w-]+=[^<>]*)?>")
_LINK = re.compile(r"(?<!!)\[([^\[\]]{1,300})\]\((?:https?://|[#/])[^\s()]*\)")
_HEADING = re.compile(r" {0,3}(#{1,6}) ")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,})\s*")
_MOST_FRONT_MATTER = 400


def read_markdown(data: bytes) -> Draft:
    raw = text_lines(data)
    index = _body_start(raw)
    draft = Draft(is_markdown=True, title_lines=[*_front_matter(raw[:index]), *raw[index : index + 30]])
    tables = {table.lines.start: table for table in piped_tables(raw)}
    fenced = False
    while index < len(raw):
        fenced ^= raw[index].lstrip().startswith("```")
        if fenced:
            draft.verbatim.add(len(draft.lines))
            draft.add(raw[index], Place(index + 1))
        elif table := tables.get(index):
            add_table(draft, table.rows, table.head_count)
            index = table.lines[-1]
        elif raw[index].lstrip().lower().startswith("<table"):
            index = _add_html_table(draft, raw, index)
        else:
            _add_line(draft, raw, index)
        index += 1
    return draft


def _body_start(lines: Sequence[str]) -> int:
    if lines[0].strip() != "---":
        return 0
    end = next((index for index, line in enumerate(lines[:_MOST_FRONT_MATTER]) if index and line.strip() == "---"), 0)
    return end + 1 if end and re.match(r"[\w-]+:", lines[1]) else 0


def _front_matter(lines: Sequence[str]) -> list[str]:
    fields = [line.replace('"', "") for line in lines if re.match(r"[\w -]+: \S", line)]
    titles = [f"# {field.partition(': ')[2]}" for field in fields if field.lower().startswith("title:")]
    return [*titles, *fields]


def _add_html_table(draft: Draft, lines: Sequence[str], first: int) -> int:
    """Returns the index of its last line."""
    from engverify.library.formats.markup import add_html

    depth = 0
    for last in range(first, len(lines)):
        depth += lines[last].lower().count("<table") - lines[last].lower().count("</table")
        if depth <= 0 or lines[last].startswith("#"):
            break
    last -= depth > 0 and last > first and lines[last].startswith("#")
    add_html(draft, "\n".join(lines[first : last + 1]), first)
    return last


def _add_line(draft: Draft, lines: Sequence[str], index: int) -> None:
    line = typed(lines[index])
    if "{" in line:
        line = _TEMPLATE_TAG.sub(lambda tag: tag[1] if tag[1] and tag[1][0].isupper() else "", line)
    line, pictures = _IMAGE.subn("", line)
    line = _LINK.sub(r"\1", _LAYOUT_TAG.sub("", line))
    if pictures:
        draft.add_picture(Place(index + 1))
    if heading := _HEADING.match(line):
        draft.headings[len(draft.lines)] = len(heading[1])
    elif _is_underlined(lines, index):
        draft.headings[len(draft.lines)] = 1 if lines[index + 1][0] == "=" else 2
    draft.add(line if line.strip() else "", Place(index + 1, quote="" if line == lines[index] else lines[index]))


def _is_underlined(lines: Sequence[str], index: int) -> bool:
    stands_alone = 0 < len(lines[index].strip()) < 80 and not (index and lines[index - 1].strip())
    return stands_alone and bool(_UNDERLINE.fullmatch("".join(lines[index + 1 : index + 2])))
