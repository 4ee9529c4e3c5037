"""Moves each explorable's controls, and compares what it shows with the libraries' answers."""

import re
import warnings

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from course_files import PAGES
from playwright.sync_api import expect
from scipy.stats import multivariate_normal, norm
from sklearn.cluster import KMeans
from sklearn.datasets import make_moons
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.metrics import confusion_matrix, precision_score, recall_score, silhouette_score
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from dmbook.source.markup import fences
from dmcourse import SEED, models
from dmcourse.finance_data import folds, load_credit, load_groceries, taiwan_split

with warnings.catch_warnings():  # importing mlxtend changes Python's warning settings
    from mlxtend.frequent_patterns import apriori, association_rules

LESSONS = {
    box.argument: page
    for page in PAGES
    for cell in page.document.prose
    for box in fences(cell.source)
    if box.name == "explorable"
}
# With preload, axe asks for imported stylesheets at wrong addresses.
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "preload": False}


def number(text):
    return float(re.sub(r"[^\d.-]", "", text.replace("−", "-")))


def rounds_to(expected, decimals):
    return pytest.approx(expected, abs=0.501 * 10**-decimals)


def if_the_course_has(name):
    return pytest.mark.parametrize("name", [name] if name in LESSONS else [])


class Explorable:
    """Works the controls as a student does, and reads the page, never the stored frames."""

    def __init__(self, visit, name, **options):
        self.page = visit(f"{LESSONS[name].name}.html", **options)
        self.page.evaluate("document.querySelectorAll('.deeper').forEach(box => box.open = true)")
        self.box = self.page.locator(f"#explore-{name}")

    def value(self, label):
        return self.box.get_by_role("slider", name=label).get_attribute("aria-valuetext")

    def slide(self, label, text):
        """Go there with the arrow keys."""
        self.box.get_by_role("slider", name=label).focus()
        while (now := self.value(label)) != text:
            up = text == "no limit" or (now != "no limit" and number(now) < number(text))
            self.page.keyboard.press("ArrowRight" if up else "ArrowLeft")
            after = self.value(label)
            assert after != now, f"{label} ends before {text}"
            if "no limit" not in (text, after):
                assert after == text or (number(after) < number(text)) == up, f"no stop at {text}"

    def choose(self, label, option):
        group = self.box.get_by_role("group", name=label)
        group.locator(":checked").focus()
        for _ in range(group.get_by_role("radio").count()):
            if group.get_by_role("radio", name=option, exact=True).is_checked():
                return
            self.page.keyboard.press("ArrowRight")
        pytest.fail(f"the arrow keys do not reach {option}")

    def readouts(self):
        return [number(text) for text in self.box.locator("[aria-live] dd").all_inner_texts()]

    def table(self, title):
        rows = self.box.get_by_role("table", name=title).locator("tbody tr")
        return rows.evaluate_all("rows => rows.map(r => [...r.cells].map(c => c.innerText))")

    def numbers(self, title):
        return np.array([[number(cell) for cell in row[1:]] for row in self.table(title)])

    def covers(self, mark, shares):
        """Whether a mark covers each point, given as shares of the axes from the bottom left."""
        script = """(path, shares) => {
            const [w, h] = ["width", "height"].map((side) => path.parentNode.getAttribute(side));
            return shares.map(([x, y]) => path.isPointInFill(new DOMPoint(x * w, (1 - y) * h)));
        }"""
        path = self.box.locator(f".area [data-label='{mark}']").first
        return np.array(path.evaluate(script, np.asarray(shares).tolist()))


@pytest.fixture(scope="module")
def training():
    X, _, y, _ = taiwan_split()
    return X, y


def out_of_fold(model, training):
    return cross_val_predict(model, *training, cv=folds(), method="predict_proba")[:, 1]


@if_the_course_has("missing")
def test_the_bias_is_that_of_scikit_learns_imputers(visit, name):
    shown = Explorable(visit, name)
    credit = load_credit(complete=True)
    truth, rent = credit["employment_years"].to_numpy(), (credit["housing"] == "rent").to_numpy()
    others = np.c_[credit[["age", "savings_pln", "loan_amount_pln"]], rent]
    luck = np.random.default_rng(SEED).random(len(truth))
    for mechanism, gap in {
        "MAR": luck < np.where(rent, 0.65, 0.1),
        "MNAR": luck < np.where(truth > np.median(truth), 0.55, 0.05),
        "MCAR": luck < 0.3,
    }.items():
        seen = np.where(gap, np.nan, truth)[:, None]
        scaler = StandardScaler().fit(table := np.c_[seen, others])
        neighbours = KNNImputer(n_neighbors=10).fit_transform(scaler.transform(table))
        line = LinearRegression().fit(others[~gap], truth[~gap])
        by_housing = [SimpleImputer().fit_transform(seen[group]) for group in (rent, ~rent)]
        shown.choose("Mechanism", mechanism)
        for treatment, column in {
            "drop rows": truth[~gap],
            "mean": SimpleImputer().fit_transform(seen),
            "median": SimpleImputer(strategy="median").fit_transform(seen),
            "mean by housing": np.vstack(by_housing),
            "nearest neighbours": scaler.inverse_transform(neighbours)[:, 0],
            "iterative": np.where(gap, line.predict(others), truth),
        }.items():
            shown.choose("Treatment", treatment)
            ratios = np.array([column.mean() / truth.mean(), column.std() / truth.std()])
            assert shown.readouts() == pytest.approx(100 * (ratios - 1), abs=0.06), treatment


@if_the_course_has("threshold")
def test_the_threshold_game_shows_scikit_learns_confusion_matrix(visit, name, training):
    shown = Explorable(visit, name)
    y, p = training[1].to_numpy(), out_of_fold(models.baseline(), training)
    matrices = np.array([confusion_matrix(y, p >= step / 100) for step in range(101)])
    rule = confusion_matrix(y, training[0]["pay_delay_recent"] > 0)
    for step, ratio in [(50, 3), (57, 1), (25, 3), (9, 10), (0, 5)]:
        shown.slide("Threshold", f"{step / 100:.2f}")
        shown.slide("Cost ratio", f"{ratio} to 1")
        costs = 1000 * (matrices[:, 0, 1] + ratio * matrices[:, 1, 0]) / len(y)
        by_rule = 1000 * (rule[0, 1] + ratio * rule[1, 0]) / len(y)
        assert shown.numbers("Confusion matrix").tolist() == matrices[step].tolist()
        assert shown.readouts() == rounds_to([costs[step], costs.min(), by_rule], 1)
        top = number(shown.box.locator(".part-chart text").last.text_content())
        assert shown.covers("you", [(step / 100, costs[step] / top)]).all()


@if_the_course_has("depth")
def test_the_boundary_and_scores_are_those_of_scikit_learns_tree(visit, name, training):
    shown = Explorable(visit, name)
    even = training[1].groupby(training[1]).sample(2_650, random_state=SEED)
    even = even.sample(frac=1, random_state=SEED)
    clients = training[0].loc[even.index, ["limit_bal", "utilisation"]].to_numpy()
    shares = np.random.default_rng(SEED).random((500, 2))
    for name, (X, y), places in [
        (
            "Taiwan clients",
            (clients, even.to_numpy()),
            np.c_[8e3 * (1.1e6 / 8e3) ** shares[:, 0], 1.6 * shares[:, 1] - 0.05],
        ),
        (
            "crescents",
            make_moons(5_300, noise=0.3, random_state=SEED),
            shares * [4.6, 3.3] - [1.8, 1.4],
        ),
    ]:
        shown.choose("Data", name)
        for depth in [1, 5, None]:
            shown.slide("Depth", str(depth or "no limit"))
            tree = DecisionTreeClassifier(max_depth=depth, random_state=SEED).fit(X[:300], y[:300])
            scores = [100 * tree.score(X[:300], y[:300]), 100 * tree.score(X[300:], y[300:])]
            assert shown.readouts() == rounds_to(scores, 1)
            # A few of the points lie within a rounding error of a cut.
            assert np.mean(shown.covers("flagged", shares) == tree.predict(places)) > 0.98


@if_the_course_has("clusters")
def test_the_clusters_are_those_of_scikit_learns_k_means(visit, name, training):
    shown = Explorable(visit, name)
    rest = ["utilisation", "age", "months_delayed_6m", "payment_ratio", "bill_trend"]
    Z = StandardScaler().fit_transform(np.c_[np.log(training[0]["limit_bal"]), training[0][rest]])
    rng = np.random.default_rng(SEED)
    sample = rng.choice(Z, 2_000, replace=False)
    tables = [sample, rng.permuted(sample, axis=0)]
    for k in [2, 5, 8]:
        shown.slide("Number of clusters", str(k))
        panels = shown.box.locator(".part-pair .area").all()
        for rows, panel, silhouette in zip(tables, panels, shown.readouts(), strict=True):
            labels = KMeans(k, n_init=10, random_state=SEED).fit_predict(rows)
            assert silhouette == rounds_to(silhouette_score(rows, labels), 3)
            sizes = [mark.get_attribute("d").count("M") for mark in panel.locator(".points").all()]
            assert sorted(sizes) == sorted(np.bincount(labels[:500], minlength=k))


@if_the_course_has("rules")
def test_the_pairs_are_those_that_mlxtend_mines(visit, name):
    shown = Explorable(visit, name)
    groceries = load_groceries()
    items = [groceries["basket"], groceries["category"].str.lower()]
    real = groceries.groupby(items).size().unstack(fill_value=0) > 0
    dealt = np.random.default_rng(SEED).permuted(real.to_numpy(), axis=0)
    mined = {}
    for name, table in {"Real": real, "Permuted": pd.DataFrame(dealt, None, real.columns)}.items():
        itemsets = apriori(table, 0.002, use_colnames=True, max_len=2, low_memory=True)
        rules = association_rules(itemsets, min_threshold=0, return_metrics=["support", "lift"])
        first, second = rules["antecedents"].map(min), rules["consequents"].map(min)
        mined[name] = rules.set_index(first + " + " + second)[(first < second).to_numpy()]
    for support, lift in [(0.002, 1), (0.002, 1.3), (0.02, 1.1), (0.01, 5)]:
        shown.slide("Minimum support", f"{support:.1%}")
        shown.slide("Minimum lift", str(lift))
        for (name, rules), count in zip(mined.items(), shown.readouts(), strict=True):
            kept = rules[(rules["support"] >= support) & (rules["lift"] >= lift)]
            assert count == len(kept)
            listed = [row for row in shown.table(name) if row[0] != "none"]
            supports = 100 * kept["support"].nlargest(3).to_numpy()
            assert [number(row[1]) for row in listed] == rounds_to(supports, 1)
            for pair, _, its_lift in listed:
                assert number(its_lift) == rounds_to(kept.loc[pair, "lift"], 2)


@if_the_course_has("fairness")
def test_the_group_gaps_are_those_of_scikit_learns_metrics(visit, name, training):
    shown = Explorable(visit, name)
    (X, y), p = training, out_of_fold(models.boosting(), training)
    young, middle = X["age"] <= 25, X["age"].between(36, 50)

    def cost(flagged):
        _, alarms, misses, _ = confusion_matrix(y, flagged).ravel()
        return models.COST_FALSE_ALARM * alarms + models.COST_MISS * misses

    def rates(y, flagged):
        kept, caught = recall_score(y, flagged, average=None)
        return 100 * np.array([flagged.mean(), 1 - kept, 1 - caught, precision_score(y, flagged)])

    common = min(np.arange(5, 61) / 100, key=lambda t: cost(p >= t))
    assert number(shown.value("up to 25")) == number(shown.value("36–50")) == common
    for moves in [(0, 0), (0.07, 0), (-0.02, -0.06)]:
        own = np.round(common + np.array(moves), 2)
        shown.slide("up to 25", f"{own[0]:.2f}")
        shown.slide("36–50", f"{own[1]:.2f}")
        flagged = p >= np.where(young, own[0], np.where(middle, own[1], common))
        first, second = (rates(y[group], flagged[group]) for group in (young, middle))
        gaps, extra = first - second, 100 * (cost(flagged) / cost(p >= common) - 1)
        assert shown.numbers("Rates") == rounds_to(np.c_[first, second, gaps], 1)
        assert shown.readouts() == rounds_to([gaps[1], gaps[3], extra], 1)
        for row, gap in enumerate(gaps):
            if 1 < abs(gap) < 33:  # The bar ends between these two points.
                points = [(0.5 + end / 70, (3.6 - row) / 4.2) for end in (gap - 0.5, gap + 0.5)]
                assert shown.covers("now", points).sum() == 1


@pytest.mark.parametrize("name", LESSONS)
def test_every_control_works_by_touch_on_a_phone(visit, name):
    scheme = "dark" if list(LESSONS).index(name) % 2 else "light"
    shown = Explorable(visit, name, width=360, scheme=scheme, has_touch=True)
    live, stage = shown.box.locator(".explorable-live"), shown.box.locator(".stage")

    def tap(target, **where):
        readouts, drawing = shown.readouts(), stage.inner_html()
        target.tap(**where)
        expect(stage).not_to_have_js_property("innerHTML", drawing)
        assert shown.readouts() != readouts

    for group in live.get_by_role("group").all():
        tap(group.locator("label").last)
    for slider in live.locator(".slider").all():
        track = slider.get_by_role("slider")
        tap(track, position={"x": 0.85 * track.bounding_box()["width"], "y": 20})
        reached = int(track.input_value())
        slider.get_by_role("button", name="lower").tap()
        expect(track).to_have_value(str(reached - 1))

    assert live.evaluate("live => live.scrollWidth <= live.clientWidth")
    heights = live.locator("text").evaluate_all(
        "all => all.map(t => t.getBoundingClientRect().height)"
    )
    assert min(heights) >= 12
    assert shown.box.locator("figure img").is_visible()
    assert not shown.box.locator(".explorable-fallback").is_visible()
    shown.page.evaluate(Axe().axe_script)
    audit = shown.box.evaluate("(box, rules) => axe.run(box.lastElementChild, rules)", WCAG)
    assert audit["passes"] and audit["violations"] == []


@pytest.mark.parametrize("name", LESSONS)
def test_without_javascript_the_figure_question_and_answer_remain(visit, name):
    box = Explorable(visit, name, java_script_enabled=False).box
    assert box.locator("figure img").is_visible()
    assert box.locator(".explorable-fallback").is_visible()
    assert "?" in box.locator(".explorable-task").inner_text()
    assert box.locator(".explorable-live").inner_text() == ""
    box.get_by_text("Solution", exact=True).press("Enter")
    assert box.locator(".solution p").first.is_visible()


@pytest.mark.parametrize("name", LESSONS)
def test_the_notebook_has_the_question_and_no_frames(site, name):
    notebook = site / LESSONS[name].notebook_address
    text = notebook.read_text(encoding="utf-8")
    assert "**Explore: " in text
    assert "readouts" not in text and "dmbook" not in text


def test_only_pages_with_an_explorable_load_its_files(site):
    for path in site.rglob("*.html"):
        html = path.read_text(encoding="utf-8")
        used = '<div class="explorable"' in html
        assert ("_static/explorable.js" in html) == ("_static/explorable.css" in html) == used, path


@if_the_course_has("peeking")
def test_the_rates_of_peeking_are_those_of_the_normal_distribution(visit, name):
    shown = Explorable(visit, name)
    for looks, effect, level in [
        (1, "real", "5% at each look"),
        (2, "none", "5% at each look"),
        (4, "none", "5% shared out"),
        (4, "real", "5% shared out"),
    ]:
        shown.slide("Number of looks", str(looks))
        shown.choose("True effect", effect)
        shown.choose("Significance level", level)
        elapsed = np.arange(1, looks + 1) / looks
        correlation = np.sqrt(
            np.minimum.outer(elapsed, elapsed) / np.maximum.outer(elapsed, elapsed)
        )
        z = multivariate_normal(2.8 * np.sqrt(elapsed) * (effect == "real"), correlation)
        limit = norm.isf(0.025 / (looks if level == "5% shared out" else 1))
        never = z.cdf(np.full(looks, limit), lower_limit=np.full(looks, -limit))
        declared, shown_limit, _ = shown.readouts()
        three_errors = 300 * np.sqrt(never * (1 - never) / 10_000)
        assert declared == pytest.approx(100 * (1 - never), abs=three_errors)
        assert shown_limit == rounds_to(limit, 2)
