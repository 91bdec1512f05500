"""From a file to a comparison, beside the bare reader"""

import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

import ordviz as ov
from tests.benchmarks.table import at_most, faster, seconds

SCALE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
CSV_TARGET = 1.5
WORKBOOK_TARGET = 4


def survey(rows):
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "id": np.arange(rows),
            "region": rng.choice([f"Region {n}" for n in range(20)], rows),
            "answer": rng.choice([*SCALE, "Not sure", None], rows),
            "age": rng.integers(18, 90, rows),
            "weight": rng.uniform(0.2, 3, rows).round(4),
        }
    )


def against(work, path, name, peer, target=None, repeats=3):
    """The two take turns, so that a busy moment slows both."""
    jobs = (lambda: ov.compare(ov.read(path), "answer", "region"), lambda: peer(path))
    times = [[timeit.timeit(job, number=1) for job in jobs] for _ in range(repeats)]
    ours, theirs = np.median(times, axis=0)
    return at_most(work, ours, f"`{name}`", theirs, target)


def time_text(folder):
    people, path = survey(1_000_000), folder / "survey.csv"
    coded = people.assign(answer=pd.factorize(people["answer"])[0] % 5 + 1)
    times = pd.date_range("2024-01-01", periods=len(people), freq="s")
    for kind, frame, dialect in (
        ("5 columns", people, {}),
        ("2 text columns", people[["region", "answer"]], {}),
        ("numbered answers", coded, {}),
        ("accented labels", people.assign(region=people["region"].str.replace("Re", "Ré")), {}),
        ("with timestamps", people.assign(id=times), {}),
        ("semicolons, decimal commas", people, {"sep": ";", "decimal": ","}),
    ):
        frame.to_csv(path, index=False, **dialect)
        work, peer = f"CSV, 1,000,000 rows, {kind}", partial(pd.read_csv, **dialect)
        yield against(work, path, "read_csv", peer, CSV_TARGET, repeats=5)


def time_binary(folder):
    survey(20_000).to_excel(book := folder / "survey.xlsx", index=False)
    ours = seconds(lambda: ov.compare(ov.read(book), "answer", "region"))
    # openpyxl is pandas' default, which it announces will change.
    peers = {"`read_excel`": seconds(lambda: pd.read_excel(book, engine="openpyxl"))}
    yield faster("xlsx, 20,000 rows", ours, peers, WORKBOOK_TARGET)
    people = survey(200_000)
    people["answer"] = people["answer"].map({label: at for at, label in enumerate(SCALE, 1)})
    labels = {"answer": dict(enumerate(SCALE, 1))}
    for ending, write, peer in (
        ("sav", pyreadstat.write_sav, pd.read_spss),
        ("dta", pyreadstat.write_dta, pd.read_stata),
    ):
        path = folder / f"survey.{ending}"
        write(people, path, variable_value_labels=labels)
        yield against(f"{ending}, 200,000 rows", path, peer.__name__, peer)


def lines():
    with tempfile.TemporaryDirectory() as folder:
        yield from time_text(Path(folder))
        yield from time_binary(Path(folder))
