"""A Markdown table that stands in a page, under a comment with its name."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace

# A figure may be this many times the published one, so that a few bytes never fail the check.
SLACK = 1.1


def figures(cell: str) -> tuple[int, int] | None:
    """A cell's first and last figures, such as a mean and a worst. One figure stands for both."""
    found = re.findall(r"\d+", cell.replace(",", ""))
    return (int(found[0]), int(found[-1])) if found else None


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

    def published(self, page: str) -> "Table":
        """This table as the page has it."""
        lines = [
            line[2:-2].split(" | ") for line in page[self.place(page)].splitlines()
        ]
        return replace(self, headings=lines[0] if lines else [], rows=lines[2:])

    def label(self, row: list[str]) -> str:
        return ", ".join(row[: self.labels])

    def cells(self) -> dict[tuple[str, str], str]:
        """Each cell of figures, by its row's label and its heading."""
        return {
            (self.label(row), heading): cell
            for row in self.rows
            for heading, cell in [*zip(self.headings, row, strict=True)][self.labels :]
        }

    def written_into(self, page: str) -> str:
        place = self.place(page)
        return page[: place.start] + str(self) + page[place.stop :]

    def filled_from(self, page: str) -> "Table":
        """This table, with the published figures in the columns that were not measured."""
        old = self.published(page)
        cells = old.cells() | self.cells()
        columns = [*dict.fromkeys(old.headings + self.headings)][self.labels :]
        rows = [
            row[: self.labels] + [cells.get((self.label(row), c), "-") for c in columns]
            for row in self.rows
        ]
        return replace(self, headings=self.headings[: self.labels] + columns, rows=rows)

    def growth(self, page: str) -> Iterator[str]:
        """Describes each figure that is over a tenth above the published one, or has none."""
        published = self.published(page).cells()
        for key, cell in self.cells().items():
            label = ", ".join([self.name, *key])
            old, new = figures(published.get(key, "")), figures(cell)
            if not old or not new:
                yield f"{label}: not published"
            elif any(now > SLACK * then for now, then in zip(new, old, strict=True)):
                yield f"{label}: grew from {published[key]} to {cell}"
