import io
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numba
import numpy as np
import pandas as pd
import pytest
from distributed import Client
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import dynatlas as da
from dynatlas.lab import SCORE_SIGNATURE, Strategy
from strategies import Rows, bottom_left, broken, tightest, widest_first

SIZES = da.datasets.uniform(80, 4, 40)
PAGE = (128, 128)


def results(table):
    return [{key: run[key] for key in run if key != "seconds"} for run in table.runs]


def test_rows_hold_what_pack_gives_and_are_ranked():
    table = da.compare(SIZES, page=PAGE, padding=1)
    assert sorted(table["strategy"]) == sorted(da.packing.STRATEGIES)
    for row in table:
        layout = da.pack(SIZES, PAGE, row["strategy"], padding=1)
        assert (row["pages"], row["occupancy"]) == (len(layout.page_sizes), layout.occupancy)
        assert row["gap"] == layout.area / layout.lower_bound - 1
        assert row["seconds"] > 0
    scores = list(zip(table["pages"], table["gap"], strict=True))
    assert scores == sorted(scores)
    assert table["rank"] == [scores.index(score) + 1 for score in scores]


def test_the_gap_is_measured_from_the_known_optimum():
    row = da.compare(da.datasets.cut(50, (100, 80)), "shelf", page=(100, None))[0]
    assert row["gap"] == pytest.approx(row["area"] / 8000 - 1)
    assert row["gap"] > 0


def test_pandas_agrees_on_the_means_and_spreads():
    sets = {"even": partial(da.datasets.uniform, 50), "real": "pingus-40"}
    field = ["cocos", bottom_left, Rows]
    table = da.compare(sets, field, orders=["height", "shuffled"], seeds=3, page=(600, None))
    keys = ["dataset", "order", "strategy"]
    summary = pd.DataFrame(table).set_index(keys).sort_index()
    runs = pd.DataFrame(table.runs).groupby(keys)
    assert summary["runs"].tolist() == [3] * 12
    for measure in ("pages", "occupancy", "gap", "seconds"):
        assert np.allclose(summary[measure], runs[measure].mean())
        assert np.allclose(summary[f"{measure}_sd"], runs[measure].std())
    assert table.overall()["runs"] == [6] * 6


def test_a_seed_changes_the_arrival_unless_the_order_is_input():
    orders = ["input", "shuffled", "height", widest_first]
    table = da.compare(SIZES, "shelf", orders=orders, seeds=[4, 5, 6], page=(200, None))
    varies = {row["order"]: row["area_sd"] > 0 for row in table}
    assert varies == {"input": False, "shuffled": True, "height": False, "widest_first": False}
    assert table.row("shelf", order="height")["gap"] < table.row("shelf", order="shuffled")["gap"]


def test_options_follow_their_rectangles_through_a_shuffle():
    sizes = [(8, 2), (2, 2), (2, 3), (2, 4), (4, 8)]
    options = {"page": (4, 8), "groups": [[0, 1]], "fixed": {4: (1, 0, 0, False)}, "seeds": 5}
    table = da.compare(sizes, bottom_left, rotate=[True, False, False, False, False], **options)
    assert table["pages"] == [3]
    with pytest.raises(da.PackError, match=r"sizes, seed 0: rectangle 0 \(8x2\) does not fit"):
        da.compare(sizes, bottom_left, **options)


def test_an_option_that_is_an_iterator_reaches_every_run():
    sizes, groups = [(2, 3), (2, 3), (2, 1), (2, 1)], iter([[2, 3]])
    table = da.compare(sizes, ["shelf", "skyline"], page=(2, 4), groups=groups)
    assert table["pages"] == [3, 3]


def test_a_list_is_one_data_set_or_several():
    assert da.compare([(3, 4), (3, 4)], "shelf")["area"] == [24]
    table = da.compare([[(3, 4), (3, 4)], "pingus-40", lambda seed: [(5, 5)]], "shelf")
    assert table["dataset"] == ["set 0", "pingus-40", "set 2"]
    assert table["area"][::2] == [24, 25]


def test_every_strategy_gets_its_own_name():
    field = [lambda f, w, h: f[:, 0], lambda f, w, h: f[:, 1], widest_first, Rows]
    field += [Strategy("auto", effort="fast"), Strategy("skyline", "area"), partial(tightest)]
    names = ["<lambda>", "<lambda> 2", "widest_first", "Rows", "auto/fast", "skyline/area"]
    assert [run["strategy"] for run in da.compare(SIZES, field).runs] == [*names, "tightest"]


def test_names_stay_text():
    table = da.compare({"$a_$": SIZES, "b": SIZES}, {"<script>": "shelf", "_$x^$": "skyline"})
    assert "<script>" not in table._repr_html_()
    assert "&lt;script&gt;" in table._repr_html_()
    ax = table.plot(ax=Figure().subplots())
    ax.figure.savefig(io.BytesIO())
    assert {text.get_text() for text in ax.get_legend().get_texts()} == {"<script>", "_$x^$"}


def test_plots_show_the_rows_in_their_strategies_colours():
    table = da.compare(SIZES, ["cocos", "skyline", tightest], page=(200, None), seeds=2)
    colors = [da.lab.color(name) for name in table["strategy"]]
    bars, points = Figure().subplots(2)
    table.plot("occupancy", bars)
    table.plot_tradeoff(points)
    assert [bar.get_width() / 100 for bar in bars.patches] == pytest.approx(table["occupancy"])
    assert [to_hex(bar.get_facecolor()) for bar in bars.patches] == colors
    assert [to_hex(each.get_facecolor()[0]) for each in points.collections] == colors
    assert len(set(colors)) == 3
    assert all(ax.get_xlabel() and ax.get_ylabel() for ax in (bars, points))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"strategies": []}, ValueError, "strategies is empty"),
        ({"strategies": ["shelf", "tetris"]}, ValueError, "tetris"),
        ({"orders": "random"}, ValueError, "order 'random'.*shuffled"),
        ({"order": "area"}, TypeError, "takes orders"),
        ({"seeds": 0}, ValueError, "seeds"),
        ({"sizes": "nowhere"}, FileNotFoundError, "'nowhere' is no file, folder or data set"),
        ({"sizes": [(1.5, 2)]}, ValueError, r"sizes\[0\]"),
        ({"strategies": broken}, da.StrategyError, "sizes: strategy 'broken', step 0"),
    ],
)
def test_bad_input_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        da.compare(**{"sizes": SIZES} | arguments)


def test_layouts_atlases_reports_and_tables_survive_pickling():
    def copy(thing):
        return pickle.loads(pickle.dumps(thing))

    layout = da.pack(SIZES, PAGE, lambda free, w, h: free[:, 0])
    assert np.array_equal(copy(layout).rects, layout.rects)
    image = np.random.default_rng(0).integers(1, 256, (5, 7, 4), np.uint8)
    atlas = da.build({"a": image}, strategy=Rows)
    assert np.array_equal(copy(atlas).extract("a"), image)
    assert str(copy(da.analyze(atlas))) == str(da.analyze(atlas))
    table = da.compare(SIZES, [lambda free, w, h: free[:, 0]])
    assert list(copy(table)) == list(table)


@pytest.fixture(scope="module")
def compiled():
    return numba.cfunc(SCORE_SIGNATURE)(lambda x, y, width, height, w, h: x + y)


def sweep(executor, compiled):
    field = ["auto", bottom_left, widest_first, Rows, compiled]
    options = {"orders": ["default", "shuffled"], "seeds": 2, "page": PAGE, "effort": "fast"}
    table = da.compare(SIZES, field, executor=executor, **options)
    assert results(table) == results(da.compare(SIZES, field, **options))
    with pytest.raises(da.StrategyError, match="'broken', step 0, placing rectangle"):
        da.compare(SIZES, [broken], executor=executor)


def test_a_sweep_on_threads(compiled):
    with ThreadPoolExecutor(2) as executor:
        sweep(executor, compiled)


def test_a_sweep_on_processes(compiled):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        sweep(executor, compiled)
        with pytest.raises(TypeError, match="strategy '<lambda>' cannot be sent"):
            da.compare(SIZES, lambda free, w, h: free[:, 0], executor=executor)


def test_a_sweep_on_a_local_dask_cluster(compiled, tmp_path):
    cluster = {"n_workers": 2, "threads_per_worker": 1, "local_directory": tmp_path}
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with Client(**cluster, **addresses) as client:
        sweep(client.get_executor(), compiled)
        table = da.compare(SIZES, lambda f, w, h: f[:, 1], executor=client.get_executor())
        assert table["area"] == [da.pack(SIZES, strategy="maxrects-bl").area]
