"""Find a run's variants: of an algorithm, of size and of noise."""

import pandas as pd

from uscboost.bench.results import Results


def settings_of(entries: pd.DataFrame, base: str) -> pd.DataFrame:
    """A row for an algorithm and for each of its variants, and a column for each swept argument."""
    family = entries.loc[entries["base"] == base, "settings"]
    return pd.DataFrame(family.tolist(), family.index, dtype=object)


def dataset_setting(results: Results, name: str) -> pd.Series:
    """For each dataset; NaN where it is not a variant of this kind."""
    return results.datasets["settings"].map(lambda settings: settings.get(name)).astype(float)


def has_sizes(results: Results) -> bool:
    return bool(dataset_setting(results, "rows").notna().any())


def at_noise(results: Results, share: float) -> dict[str, str]:
    """Each dataset's key, with the key of its copy at this level of noise."""
    noisy = results.datasets[dataset_setting(results, "noise") == share]
    return dict(zip(noisy["base"], noisy.index, strict=True))
