#!/usr/bin/env python3
"""Checks bdi-estimator's SS3 against pyss3 on generated text, and times both."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyss3
from numpy.typing import NDArray

LETTERS = list("abcdefghijklmnopqrstuvwxyz")
WORDS_A_POST = 40
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Case:
    categories: int
    vocabulary: int
    posts_a_text: int
    texts_a_category: int


SMALL = [Case(categories, 2000, 10, 20) for categories in (2, 3, 4)]
LARGE = Case(2, 50_000, 250, 50)


@dataclass(frozen=True)
class Texts:
    training: list[str]
    labels: list[str]
    subjects: list[str]


@dataclass(frozen=True)
class Outcome:
    training_seconds: float
    classifying_seconds: float
    vectors: NDArray[np.float64]


def generate(case: Case) -> Texts:
    """Zipf-distributed words, clean enough that pyss3 can skip its slow preprocessing."""
    random = np.random.default_rng(2019)
    lengths = random.integers(2, 11, case.vocabulary)
    words = np.array(["".join(random.choice(LETTERS, length)) for length in lengths])
    texts = Texts([], [], [])
    for category in range(case.categories):
        weights = random.lognormal(size=len(words)) / np.arange(1, len(words) + 1)
        shape = (case.texts_a_category, case.posts_a_text, WORDS_A_POST)
        for part in (texts.training, texts.subjects):
            drawn = random.choice(words, shape, p=weights / weights.sum()).tolist()
            part.extend("\n".join(map(" ".join, posts)) for posts in drawn)
        texts.labels.extend([f"category{category}"] * case.texts_a_category)
        if case.categories > 2:
            # Where a category never saw a word, pyss3 takes its significance there as 0, not as
            # the equation's value. The two coincide only with two categories.
            texts.training[-1] += "\n" + " ".join(words)
    return texts


def write(texts: Texts, folder: Path) -> None:
    places = [f"training/{label}" for label in texts.labels]
    places += ["subjects"] * len(texts.subjects)
    for number, (place, text) in enumerate(
        zip(places, texts.training + texts.subjects)
    ):
        (folder / place).mkdir(parents=True, exist_ok=True)
        (folder / place / f"{number:05}.txt").write_text(text)


def run_ours(program: Path, folder: Path) -> Outcome:
    command = [
        program.resolve(),
        Path("time"),
        folder / "training",
        folder / "subjects",
    ]
    report = json.loads(subprocess.check_output(command))
    vectors = np.array(report["vectors"])
    return Outcome(report["training_seconds"], report["classifying_seconds"], vectors)


def run_pyss3(texts: Texts) -> Outcome:
    model = pyss3.SS3(s=0.455, l=1, p=1, a=0, cv_m="gv", sg_m="vanilla")
    # Both sides report processor time, which a busy machine disturbs least.
    start = time.process_time()
    model.fit(texts.training, texts.labels, prep=False)
    # The first prediction builds a table of values, which belongs to training.
    model.predict_proba(["warm"], prep=False)
    trained = time.process_time()
    vectors = model.predict_proba(texts.subjects, prep=False)
    return Outcome(trained - start, time.process_time() - trained, np.array(vectors))


def difference(ours: Outcome, theirs: Outcome) -> float:
    """The largest relative difference between confidences. Exits if it is beyond rounding."""
    if ours.vectors.shape != theirs.vectors.shape:
        sys.exit("error: the two give different numbers of confidences")
    worst = float(np.max(np.abs(ours.vectors / theirs.vectors - 1)))
    if not worst <= TOLERANCE:
        sys.exit(
            f"error: confidences differ from pyss3's by {worst:.1e} of their value"
        )
    return worst


def compare(program: Path, case: Case, rounds: int, timed: bool) -> None:
    texts = generate(case)
    with tempfile.TemporaryDirectory() as name:
        write(texts, Path(name))
        pairs = [
            (run_ours(program, Path(name)), run_pyss3(texts)) for _ in range(rounds)
        ]
    worst = max(difference(*pair) for pair in pairs)
    words = sum(len(text.split()) for text in texts.training)
    print(
        f"{case.categories} categories, {words:,} training words: agrees to {worst:.0e}"
    )
    if timed:
        for step in ("training", "classifying"):
            ours, theirs = (
                1000 * min(getattr(outcome, f"{step}_seconds") for outcome in side)
                for side in zip(*pairs)
            )
            print(
                f"  {step}: {ours:.2f} ms, pyss3 {theirs:.1f} ms, {theirs / ours:.1f} times"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the bdi-estimator executable")
    parser.add_argument(
        "--time", action="store_true", help="best of 7 alternating rounds"
    )
    options = parser.parse_args()
    pyss3.set_verbosity(0)
    for case in [*SMALL, LARGE] if options.time else SMALL:
        compare(options.program, case, 7 if options.time else 1, options.time)


if __name__ == "__main__":
    main()
