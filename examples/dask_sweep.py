"""Run a sweep on a Dask cluster. Needs `pip install distributed`.

A sweep shares out its runs through joblib, so it runs on Dask unchanged. This cluster is two
processes on your own machine. For a real one, give `Client` the scheduler's address, and write
the sweep to a folder that all machines share.
"""

import tempfile
from pathlib import Path

import joblib
from distributed import Client, LocalCluster

import collectors


def sweep(folder: Path, n_jobs: int) -> collectors.SweepFindings:
    vary = {"strength": [0.1, 0.9], "background": [0.1, 0.4]}
    return collectors.sweep("conditioning", folder, vary, trials=12, n_jobs=n_jobs)


def main(folder: Path) -> None:
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        on_the_cluster = sweep(folder / "cluster", n_jobs=-1)
    print(on_the_cluster.summary)

    here = sweep(folder / "here", n_jobs=1)
    assert on_the_cluster.trials.equals(here.trials)
    print("The trials are the same as without the cluster.")


if __name__ == "__main__":  # Dask's workers import this file
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
