import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB

from helpers import run_here, toy_dataset, toy_study
from uscboost import USCBoostClassifier
from uscboost.bench.results import FIT
from uscboost.bench.splits import CrossValidation
from uscboost.bench.variants import variants


def test_the_files_give_every_fits_auc_again_and_number_a_smaller_copys_rows_as_the_tables(
    tmp_path,
):
    datasets = list(variants(toy_dataset(), [0.2], [40], CrossValidation()))
    models = {"usc": USCBoostClassifier(), "nb": GaussianNB(), "bad": LogisticRegression(C=-1)}
    results = run_here(toy_study(datasets, **models))
    results.write_frames(tmp_path)
    scores = pd.read_parquet(tmp_path / "scores.parquet")
    assert list(scores) == ["dataset", "algorithm", "repeat", "fold", "row", "score"]
    assert len(scores) == (60 + 60 + 40) * 2 * 2
    scores = scores.merge(pd.read_parquet(tmp_path / "labels.parquet"))
    assert scores["label"].tolist() == toy_dataset().labels[scores["row"]].tolist()
    again = scores.groupby(FIT).apply(lambda fit: roc_auc_score(fit["label"], fit["score"]))
    assert again.tolist() == pytest.approx(results.folds["roc_auc"].dropna().tolist())


def test_each_of_many_classes_has_a_column():
    labels = np.arange(60) % 3
    three = replace(toy_dataset("three"), labels=labels, classes=("a", "b", "c"))
    three.features["a"] = labels + three.features["b"] / 100
    scores = run_here(toy_study([toy_dataset(), three], nb=GaussianNB())).row_scores.frame()
    many = scores[scores["dataset"] == "three"]
    best = many[["score_a", "score_b", "score_c"]].to_numpy().argmax(axis=1)
    assert best.tolist() == labels[many["row"]].tolist()
    assert scores["score"].isna().tolist() == (scores["dataset"] == "three").tolist()


def test_scores_do_not_pile_up_in_memory(tmp_path):
    def peak(repeats):
        study = toy_study([toy_dataset(rows=50_000)], 2, repeats, a=GaussianNB(), b=GaussianNB())
        run_here(study, tmp_path / "cache")
        tracemalloc.start()
        run_here(study, tmp_path / "cache").write_frames(tmp_path)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    more_scores = 10 * 2 * 50_000 * 8
    assert -peak(2) + peak(12) < more_scores / 4
