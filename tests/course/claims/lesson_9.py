import ordviz as ov
from tests.course.claims.words import span


def claims(departments, ratings, **_):
    poll = ov.compare({"Front": [1, 2, 4, 5, 3], "Back": [2, 4, 4, 3, 2]})
    front = poll.win_probability("Front", "Back", "observed")
    assert front.lower < 0.5 < front.estimate
    observed, latent = (
        departments.win_probability(12, 10, scale) for scale in ("observed", "latent")
    )
    assert departments.versus(10).loc[12, ["verdict", "dominance"]].tolist() == ["higher", "higher"]
    scores = ratings.assign(score=ratings["rating"].astype(int))
    by_department = scores.groupby("department")["score"].agg(["mean", "size"])
    assert by_department["mean"].idxmin() == 10
    assert by_department["size"].idxmax() == 12
    lecturers = scores.groupby("lecturer")["score"].agg(["mean", "size"])
    best, worst = lecturers.nlargest(10, "mean"), lecturers.nsmallest(10, "mean")
    assert max(best["size"].median(), worst["size"].median()) < lecturers["size"].median()
    assert by_department["mean"].idxmax() == 5
    assert departments.versus(10)["verdict"].value_counts().to_dict() == {
        "higher": 7,
        "undecided": 6,
    }
    assert departments.design.cluster == ("lecturer", "student")
    naive, right = (
        (c.win_probabilities("observed")["lower"] > 0.5).sum()
        for c in (ov.compare(ratings, "rating", "department", cluster=None), departments)
    )
    pair = departments.scenario([12, 10])
    assert pair.replace(skew=pair.reversal_skew(12, 10)).skewness().abs().min() > 100
    assert best["size"].max() < 100
    assert departments.versus(10)["estimate"].between(0.5, 0.6).all()
    assert departments.win_probability(5, 12, "observed").lower < 0.5
    return [
        f"{len(ratings):,} real ratings",
        "1 to 5",
        f"{ratings['student'].nunique():,} students",
        f"{naive} of the {len(departments.win_probabilities()) // 2} pairs",
        f"Only {right} do",
        f"wins {front.estimate:.0%} of pairs",
        f"{poll.groups.loc['Front', 'n']} people in each half",
        f"{poll.groups['n'].prod()} pairs",
        f"{span(front)}",
        '1 (poor) to 5 (excellent), and 6 for "did not attend"',
        "Department 10",
        f"{len(lecturers):,} lecturers",
        f"{lecturers['size'].min()} to {lecturers['size'].max()} ratings",
        f"{lecturers['size'].median():.0f} ratings",
        f"median is {best['size'].median():.0f}",
        f"is {worst['size'].median():.0f}",
        "department 12",
        "department 10",
        f"{by_department.loc[12, 'size']:,}"
        f" ratings to lectures in department 12 and {by_department.loc[10, 'size']:,}"
        " in department 10",
        f"{observed.win:.0%} of pairs, equal in {observed.tie:.0%}"
        f" and lower in {observed.loss:.0%}",
        f"{observed.estimate:.3f} (95% interval {span(observed, 3)})",
        f"{latent.estimate:.3f}",
        "Department 12",
        f"{by_department.loc[12, 'mean'] / by_department.loc[10, 'mean'] - 1:.0%} higher",
        f"{observed.estimate:.0%} of students prefer",
        "Department 5",
        "at least 100 ratings",
    ]
