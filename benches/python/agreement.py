"""Times `ordeval agreement` and a loop over scipy, and checks that their tables agree.

Takes the command and a file of PHQ-8 scores. Prints each one's nanoseconds a subset. The command's
time is the whole process's; the loop's leaves out starting Python and reading the file.
"""

import itertools
import json
import math
import subprocess
import sys
import time
import timeit

import numpy as np
from scipy import stats
from worker import Array

SUBSET = 31
BANDS = 5
DISTANCE = np.abs(np.subtract.outer(np.arange(BANDS), np.arange(BANDS)))


def ranks(truth: Array, prediction: Array) -> list[float]:
    """Spearman's rho and tau-b."""
    tau = stats.kendalltau(truth, prediction, method="asymptotic")
    return [float(stats.spearmanr(truth, prediction).statistic), tau.statistic]


def regression(truth: Array, prediction: Array) -> list[float]:
    """The measures of the first table."""
    errors = prediction - truth
    rmse = math.sqrt(errors @ errors / len(errors))
    pearson = np.corrcoef(truth, prediction)[0, 1]
    return [rmse, rmse / 24, np.abs(errors).mean(), pearson, *ranks(truth, prediction)]


def classification(truth: Array, prediction: Array) -> list[float]:
    """The measures of the second table, in numpy, which is quicker here than scikit-learn."""
    counts = np.bincount(truth * BANDS + prediction, minlength=BANDS**2)
    seen = counts.reshape(BANDS, BANDS) / len(truth)
    truths = seen.sum(axis=1)
    expected = np.outer(truths, seen.sum(axis=0))
    uar = (seen.diagonal()[truths > 0] / truths[truths > 0]).mean()
    kappas = [
        1 - (cost * seen).sum() / (cost * expected).sum()
        for cost in (DISTANCE > 0, DISTANCE)
    ]
    return [seen.trace(), uar, *kappas, *ranks(truth, prediction)]


def main() -> None:
    """Run both, compare every cell, and print the times."""
    program, file = sys.argv[1:]
    command = [
        program,
        "agreement",
        file,
        f"--subset={SUBSET}",
        "--scale=phq8",
        "--json",
    ]
    result = json.loads(subprocess.check_output(command))["results"][0]
    ours = min(
        timeit.repeat(lambda: subprocess.check_output(command), number=1, repeat=15)
    )

    values = np.loadtxt(file, delimiter=",", skiprows=1, unpack=True)
    start = time.perf_counter()
    bands = np.digitize(values, [4.5, 9.5, 14.5, 19.5])
    subsets = np.array(list(itertools.combinations(range(values.shape[1]), SUBSET)))
    tables = {
        "regression": np.corrcoef(
            [regression(*values[:, s]) for s in subsets], rowvar=False
        ),
        "classification": np.corrcoef(
            [classification(*bands[:, s]) for s in subsets], rowvar=False
        ),
    }
    theirs = time.perf_counter() - start

    for name, expected in tables.items():
        found = [
            [cell["value"] for cell in row["with"].values()]
            for row in result[name].values()
        ]
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-9)
    print(ours * 1e9 / len(subsets), theirs * 1e9 / len(subsets))


if __name__ == "__main__":
    main()
