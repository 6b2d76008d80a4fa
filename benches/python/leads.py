"""Prints ordeval's leads as Markdown, from the figures of the run that has just ended.

leads.py CRITERION_DIRECTORY WORK_DIRECTORY

Criterion's results from before the file `start` in the second was touched are left out.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

OURS = "ordeval in "
# The least lead, by how a group's name starts. Other groups have no goal.
GOALS: dict[str, float] = {
    "h1_": 2,
    "h2_": 5,
    "h3_running_tau_7": 3,
    "h3_running_tau_25": 20,
    "h3_running_tau_64": 80,
    "h4_": 15,
    "h5_": 4,
    "h6_": 200,
    "h7_score_time": 4,
    "h7_score_peak_bytes": 2,
    "h7_score_growth": 1,
    "h8_": 100,
    "h10_real_tau_phq8": 30,
    "h10_real_tau_affect": 100,
    "h10_real_tau_short": 5,
    "h11_": 15,
    "h12_": 1 / 15,
    "h13_python_ccc": 3,
    "h13_python_ranks": 4,
    "h14_": 20,
    "h15_": 5,
    "f9_": 2,
}
# From C and C++ each push is a call, where the peer is inlined into its loop.
GOALS_IN_C = GOALS | {"h1_": 1}


class Contest(NamedTuple):
    """ordeval against the fastest peer in one case."""

    lead: float
    case: str
    ours: float
    peer: str
    theirs: float


def figures(criterion: Path, work: Path) -> Iterator[tuple[str, str, str, float]]:
    """Each group, case, contestant and cost for one unit of work."""
    for path in criterion.glob("**/new/sample.json"):
        if path.stat().st_mtime >= (work / "start").stat().st_mtime:
            about = json.loads(path.with_name("benchmark.json").read_text("utf-8"))
            sample = json.loads(path.read_text("utf-8"))
            # Other work on the machine only ever adds time.
            best = min(
                t / n for t, n in zip(sample["times"], sample["iters"], strict=True)
            )
            cost = best / about["throughput"]["Elements"]
            yield about["group_id"], about["value_str"], about["function_id"], cost
    for line in (work / "command.tsv").read_text("utf-8").splitlines():
        group, case, contestant, figure = line.split("\t")
        yield group, case, contestant, float(figure)


def short(value: float) -> str:
    """At least three significant figures."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def line(group: str, interface: str, contest: Contest, goal: float | None) -> str:
    """A row of the table."""
    verdict = ""
    if goal is not None:
        verdict = f"{goal:.3g}, {'met' if contest.lead >= goal else 'MISSED'}"
    cells = [group, interface, contest.case, short(contest.ours), contest.peer]
    return f"| {' | '.join([*cells, short(contest.theirs), short(contest.lead), verdict])} |"


def main() -> None:
    """Print the worst case of each group that has a goal, and every case of the others."""
    cases: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for group, case, contestant, cost in figures(*map(Path, sys.argv[1:])):
        cases[group, case][contestant] = cost
    contests = defaultdict(list)
    for (group, case), costs in sorted(cases.items()):
        peers = [
            (cost, name) for name, cost in costs.items() if not name.startswith(OURS)
        ]
        for name, ours in costs.items():
            if peers and name.startswith(OURS):
                theirs, peer = min(peers)
                contest = Contest(theirs / ours, case, ours, peer, theirs)
                contests[group, name.removeprefix(OURS)].append(contest)
    if not contests:
        sys.exit("No case was timed beside a peer.")

    def order(key: tuple[str, str]) -> tuple[bool, str, bool, str]:
        group, interface = key
        padded = re.sub(r"\d+", lambda number: number[0].zfill(4), group)
        return group[0] != "h", padded, interface != "Rust", interface

    print("| Work | In | Case | ordeval, ns | Fastest peer | ns | Lead | Goal |")
    print("|---|---|---|--:|---|--:|--:|---|")
    for group, interface in sorted(contests, key=order):
        goals = GOALS_IN_C if interface.startswith("C") else GOALS
        goal = next((goals[start] for start in goals if group.startswith(start)), None)
        found = contests[group, interface]
        for contest in found if goal is None else [min(found)]:
            print(line(group, interface, contest, goal))


if __name__ == "__main__":
    main()
