"""Run a sweep of Algorithm 1 on a Dask cluster. Needs `pip install distributed`.

Anything that takes `n_jobs` goes through joblib, so it runs on Dask unchanged. For a real cluster,
give `Client` the scheduler's address.
"""

import joblib
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster

from analysis.features import feature_wins


def main() -> None:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(0.2, 1, (300, 3)), columns=["mass", "area", "red"])
    table["outcome"] = np.where(table["mass"] > table["area"], "sink", "float")

    def sweep(n_jobs: int) -> pd.DataFrame:
        sizes = [5, 10, 20, 40]
        return feature_wins(table, n_examples=sizes, candidates="constructed", n_jobs=n_jobs)

    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        wins = sweep(n_jobs=-1)

    print(wins.pivot_table("wins", "feature", ["epochs", "n_examples"], aggfunc="sum"))
    print("The same as without the cluster:", wins.equals(sweep(n_jobs=1)))


if __name__ == "__main__":  # workers import this file
    main()
