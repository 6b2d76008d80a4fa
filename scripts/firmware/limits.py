"""The goals for firmware. One that is met is a limit, whatever has been published."""

from collections.abc import Iterator
from dataclasses import dataclass

from .table import Table, figures

M0, M4F = "Cortex-M0", "Cortex-M4F"
KB = 1024


@dataclass(frozen=True)
class Limit:
    """The most for one row of a table, or for all its rows; in one column, or in all of them."""

    name: str
    what: str
    most: int
    table: str
    row: str = ""
    column: str = ""
    worst: bool = False
    met: bool = True

    def highest(self, tables: list[Table]) -> int | None:
        """The highest figure that this limits, or None if none was measured."""
        found = []
        for table in (table for table in tables if table.name == self.table):
            cells = {
                (row, column): cell
                for (row, column), cell in table.cells().items()
                if self.column in ("", column)
            }
            own = [cell for (row, _), cell in cells.items() if row.startswith(self.row)]
            if cells and not own:
                raise LookupError(f"{self.name}: {self.table} has no row '{self.row}'")
            found += [pair[self.worst] for pair in map(figures, own) if pair]
        return max(found, default=None)


# A `row` is how the row's labels start, joined by commas.
# fmt: off
LIMITS = [
    Limit("M1", "Push, ranks off", 80, "pushes", "Ranks off, ordinal", M4F),
    Limit("M1", "The same on a continuous scale", 80, "pushes", "Ranks off, continuous", M4F),
    Limit("M2", "Push, ranks off, on a Cortex-M0", 200, "pushes", "Ranks off, ordinal", M0, met=False),
    Limit("M2", "The same on a continuous scale", 200, "pushes", "Ranks off, continuous", M0),
    Limit("M3", "Push with tau on PHQ-8: even levels", 450, "pushes", "With tau, even levels", M4F, met=False),
    Limit("M3", "The same with real values", 600, "pushes", "With tau, real values", M4F, met=False),
    Limit("M3b", "Its worst", 20_000, "pushes", "With tau, real values", M4F, worst=True, met=False),
    Limit("M3b", "Its worst with fixed bins", 600, "pushes", "With tau, fixed", M4F, worst=True),
    Limit("M4", "Flash for init, push, RMSE, MAE, CCC and tau-b", 16 * KB, "flash", "Init", M4F, met=False),
    Limit("M5", "RAM for PHQ-8", 13 * KB // 2, "ram", "PHQ-8 (25 levels), every measure"),
    Limit("M5", "The same with fixed bins", 15 * KB // 4, "ram", "PHQ-8, with fixed bins"),
    Limit("M5b", "RAM for affect in 16 levels", 10 * KB, "ram", "Arousal in 16 levels"),
    Limit("M5", "RAM for affect", 36 * KB, "ram", "Arousal (64 levels), every measure"),
    Limit("M6", "Flash for a monitor", 24 * KB, "flash", "A monitor", M4F, met=False),
    Limit("M6", "The same with save and load", 36 * KB, "flash", "The monitor", M4F, met=False),
    Limit("M7", "Monitor push, exact window of 1,000", 8_000, "windows", "Monitor push, window of 1000"),
    Limit("M7", "Its worst", 24_000, "windows", "Monitor push, window of 1000", worst=True),
    Limit("M7", "Monitor push, exact window of 2,500", 11_000, "windows", "Monitor push, window of 2500"),
    Limit("M8", "Loading an exact window of 1,000", 2_000_000, "windows", "Load a window of 1000"),
    Limit("M8", "The same, of 2,500", 6_000_000, "windows", "Load a window of 2500"),
    Limit("M9", "Saving a window or its monitor, for each byte", 25, "windows", "Save a byte:"),
    Limit("M9", "The same for a table", 25, "windows", "Save a byte of a table", met=False),
    Limit("Tick", "A tick by which every bucket has expired", 500_000, "recommended", column="Tick after a long gap"),
    Limit("M10", "Putting one sample in an inbox, at worst", 40, "inbox", "One", M4F, worst=True),
    Limit("M10", "The same on a Cortex-M0", 60, "inbox", "One", M0, worst=True),
    Limit("M11", "Reading accuracy on PHQ-8", 1_000, "reads", "`accuracy`", M4F, met=False),
    Limit("Stack", "A push with fixed bins, on any target", 512, "stack", "Push with fixed"),
    Limit("Stack", "Any push, on any target", 512, "stack", "Any push", met=False),
    Limit("Stack", "Any call, on any target", 5 * KB // 4, "stack", met=False),
]
# fmt: on


def excesses(tables: list[Table]) -> Iterator[str]:
    """Describes each figure that is past its limit."""
    for limit in LIMITS:
        if limit.met and (figure := limit.highest(tables) or 0) > limit.most:
            yield f"{limit.name}, {limit.what}: {figure:,} is past the limit of {limit.most:,}"


def table() -> Table:
    rows = [
        [limit.name, limit.what, "yes" if limit.met else "**no**", f"{limit.most:,}"]
        for limit in LIMITS
    ]
    return Table("limits", ["Row", "Figure", "Met", "At most"], 3, rows, False)
