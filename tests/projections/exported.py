"""Reading exports back with other people's parsers."""

import csv
import sqlite3
import zipfile
from base64 import b64decode
from contextlib import closing
from pathlib import Path

from markdown_it import MarkdownIt
from python_calamine import CalamineWorkbook
from selectolax.lexbor import LexborHTMLParser

READABLE = ["html", "md", "csv", "xlsx", "sqlite"]


def page(name):
    """An HTML file, or a Markdown file as GitHub would render it."""
    text = Path(name).read_text("utf-8")
    if name.endswith(".md"):
        text = rendered(text)
    return LexborHTMLParser(text)


def rendered(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def csv_rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def workbook(name):
    with CalamineWorkbook.from_path(name) as book:
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python()
            for title in book.sheet_names
        }
    return {
        title: [dict(zip(header, row, strict=True)) for row in rows]
        for title, (header, *rows) in sheets.items()
    }


def query(name, sql):
    with closing(sqlite3.connect(name)) as db:
        return db.execute(sql).fetchall()


def every_byte(name):
    """Unpacked, and in lower case."""
    if name.endswith(".xlsx"):
        with zipfile.ZipFile(name) as parts:
            return b"".join(map(parts.read, parts.namelist())).lower()
    found = Path(name).read_bytes()
    if name.endswith(".sqlite"):  # the search index packs its words
        sql = "CREATE VIRTUAL TABLE temp.words USING fts5vocab (main, entries_fts, row)"
        with closing(sqlite3.connect(name)) as db:
            db.execute(sql)
            found += str(db.execute("SELECT term FROM words").fetchall()).encode()
    if name.endswith(".html"):
        found += b"".join(charts(name))
    return found.lower()


def charts(name):
    return [b64decode(image.attributes["src"].partition(",")[2]) for image in page(name).css("img")]
