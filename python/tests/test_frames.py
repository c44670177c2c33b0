"""Frames with categories, booleans, dates and gaps mean what the same table in a file does."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import adjusted_rand_score
from test_models import command

from ascfast import SpectralClustering, SpectralEmbedding

pytestmark = pytest.mark.filterwarnings("ignore:.*a level that the model lacks")

N = 600
GROUP = np.arange(N) % 3


@pytest.fixture
def customers():
    """The groups show in every column but the first."""
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "spend": random.normal(size=N).round(3),
            "plan": np.array(["gold", "basic", "élite"])[GROUP],
            "region": np.array(["north", "south", "west"])[GROUP],
            "member": GROUP == 1,
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(GROUP * 400 + random.integers(0, 90, N), "D"),
        }
    )


def fit(frame, **parameters):
    return SpectralClustering(3, random_state=0, **parameters).fit(frame)


FORMS = {
    "objects": lambda frame: frame.astype(object),
    "text": lambda frame: frame.astype(str),
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "unused levels": lambda frame: frame.astype({"plan": pd.CategoricalDtype(["none yet", "élite", "gold", "basic"])}),
    "zoned": lambda frame: frame.assign(joined=frame.joined.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
    "days": lambda frame: frame.assign(joined=frame.joined.dt.date),
    "polars": pl.from_pandas,
    "polars days": lambda frame: pl.from_pandas(frame).cast({"joined": pl.Date, "plan": pl.Categorical}),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_a_table_gives_one_model(customers, form):
    expected, frame = fit(customers), FORMS[form](customers)
    assert adjusted_rand_score(GROUP, expected.labels_) == 1
    assert_array_equal(fit(frame).transform(customers), expected.transform(frame))


def test_models_are_shared_with_the_command(customers, tmp_path):
    rows, model = tmp_path / "rows.csv", tmp_path / "model"
    new = customers.assign(plan=customers.plan.replace("gold", "platinum"))[GROUP != 1]
    customers.to_csv(rows, index=False)
    new.to_csv(tmp_path / "new.csv", index=False)

    estimator = SpectralClustering(7, random_state=0).fit(customers)
    estimator.save(model)
    assert_array_equal(command("predict", model, tmp_path / "new.csv"), estimator.predict(new))

    assert_array_equal(command("cluster", rows, "-k", 7, "--model", model), estimator.labels_)
    assert_array_equal(SpectralClustering.load(model).predict(new), estimator.predict(new))


def test_a_declared_category_of_numbers_has_no_order(customers):
    frame = customers.assign(code=pd.Categorical(np.array([10, 20, 30])[GROUP]))
    estimator = fit(frame)
    assert_array_equal(estimator.transform(frame.astype({"code": float})), estimator.transform(frame))
    assert_array_equal(estimator.transform(frame.assign(code=11)), estimator.transform(frame.assign(code=99)))


@pytest.fixture
def gaps(customers):
    frame = customers.astype({"member": "boolean"})
    for row, name in enumerate(frame.columns):
        frame.loc[10 * row + 5, name] = None
    return frame


@pytest.mark.parametrize("form", [pd.DataFrame, pl.from_pandas])
def test_missing_values(gaps, form):
    whole = gaps.notna().all(axis=1).to_numpy()
    with pytest.raises(ValueError, match=r'row 5, column "spend".*missing="drop"'):
        fit(form(gaps))

    dropping = fit(form(gaps), missing="drop")
    assert_array_equal(dropping.labels_[whole], fit(gaps[whole]).labels_)
    assert_array_equal(dropping.labels_ == -1, ~whole)
    assert_array_equal(dropping.predict(form(gaps)), dropping.labels_)
    assert dropping.predict(form(gaps[5:6])).tolist() == [-1]
    embedding = SpectralEmbedding(missing="drop").fit_transform(form(gaps))
    assert_array_equal(np.isnan(embedding).any(axis=1), ~whole)

    filling = pickle.loads(pickle.dumps(fit(form(gaps), missing="mean")))
    assert adjusted_rand_score(GROUP, filling.labels_) > 0.98
    for row in np.flatnonzero(~whole):
        assert_array_equal(filling.transform(form(gaps[row : row + 1]))[0], filling.transform(form(gaps))[row])


def test_gaps_are_filled_as_the_command_fills_them(gaps, tmp_path):
    gaps.to_csv(tmp_path / "rows.csv", index=False)
    labels = command("cluster", tmp_path / "rows.csv", "-k", 7, "--missing", "mean")
    assert_array_equal(SpectralClustering(7, random_state=0, missing="mean").fit_predict(gaps), labels)


def test_a_model_file_keeps_the_fills(gaps, tmp_path):
    filling, few = fit(gaps, missing="mean"), gaps[gaps.isna().any(axis=1)][:1]
    filling.save(tmp_path / "model")
    assert_array_equal(SpectralClustering.load(tmp_path / "model").transform(few), filling.transform(few))
    few.to_csv(tmp_path / "few.csv", index=False)
    assert_array_equal(command("predict", tmp_path / "model", tmp_path / "few.csv"), filling.predict(few))


def test_a_fault_keeps_its_place_after_rows_are_dropped(gaps):
    gaps.loc[300, "spend"] = np.inf
    with pytest.raises(ValueError, match='row 300, column "spend"'):
        fit(gaps, missing="drop")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([f"call {i} was about the bill" for i in range(N)], "text"),
        ([*map(str, range(N - 1)), "twelve"], "twelve"),
        ([*GROUP[1:], "twelve"], "twelve"),
        ([[1, 2]] * N, "several values"),
    ],
)
def test_a_column_that_is_no_feature_is_named(customers, cells, message):
    with pytest.raises(ValueError, match=f'column "notes".*{message}'):
        fit(customers.assign(notes=cells))


def test_a_word_where_the_fit_had_numbers_is_named(customers):
    with pytest.raises(ValueError, match='column "spend".*lots'):
        fit(customers).predict(customers.assign(spend="lots"))


def test_new_levels_are_counted_and_bare_numbers_refused(customers):
    estimator = fit(customers)
    with pytest.warns(UserWarning, match='"region", 200 rows have a level that the model lacks'):
        labels = estimator.predict(customers.replace({"region": {"west": "east"}}))
    assert_array_equal(labels, estimator.labels_)
    with pytest.raises(ValueError, match="must be a pandas or Polars frame"):
        estimator.predict(np.zeros((3, 5)))


def test_booleans_pass_for_numbers(customers):
    flags = customers[["spend", "member"]]
    numbers = flags.astype(float)
    assert_array_equal(fit(flags, affinity="rbf").labels_, fit(numbers, affinity="rbf").labels_)
    for estimator in fit(flags), fit(numbers):
        assert_array_equal(estimator.transform(flags), estimator.transform(numbers))


def test_long_whole_numbers_are_kept_or_warned_of():
    times = 1_700_000_000_000_000_000 + 60 * GROUP[:, None] + np.random.default_rng(0).integers(0, 20, (N, 2))
    exact = fit(times)
    assert adjusted_rand_score(GROUP, exact.labels_) == 1
    assert [exact.predict(row[None])[0] for row in times[:20]] == list(exact.labels_[:20])
    with pytest.warns(UserWarning, match='column "time" .* rounds away'):
        fit(pd.DataFrame({"time": times[:, 0], "share": np.linspace(0, 1, N)}))
