"""A Markdown table that stands in a page, under a comment with its name."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass


def figures(cell: str) -> list[int]:
    return [int(figure) for figure in re.findall(r"\d+", cell.replace(",", ""))]


@dataclass
class Table:
    """Rows named by their first `labels` cells. A `limited` table's figures must not grow."""

    name: str
    headings: list[str]
    labels: int
    rows: list[list[str]]
    limited: bool = True

    def __str__(self) -> str:
        rule = ["---"] * self.labels + ["--:"] * (len(self.headings) - self.labels)
        lines = [self.headings, rule, *self.rows]
        return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)

    def place(self, page: str) -> slice:
        """Where this table stands in the page."""
        found = re.search(rf"<!-- {self.name} -->\n((?:\|.*\n)*)", page)
        if not found:
            sys.exit(f"the page has no <!-- {self.name} --> line")
        return slice(*found.span(1))

    def cells(self, text: str) -> dict[str, str]:
        """The figures of this table as `text` has it, by row and column."""
        rows = [line[2:-2].split(" | ") for line in text.splitlines()]
        return {
            ", ".join([self.name, *row[: self.labels], heading]): cell
            for row in rows[2:]
            for heading, cell in list(zip(rows[0], row, strict=True))[self.labels :]
        }

    def growth(self, page: str) -> Iterator[str]:
        """Describes each figure that is above the published one, or has none."""
        published = self.cells(page[self.place(page)])
        for label, cell in self.cells(str(self)).items():
            old, new = figures(published.get(label, "")), figures(cell)
            if len(old) != len(new):
                yield f"{label}: not published"
            elif any(now > before for now, before in zip(new, old, strict=True)):
                yield f"{label}: grew from {published[label]} to {cell}"
