"""Ready-made scenarios, each of which shows one thing."""

from ordviz.models.scenario import Scenario

DEFAULT = Scenario({"Red": 0, "Blue": 10}, {"Red": 15, "Blue": 30}, [-15, 5, 25])

PRESETS = {
    "Higher, but more spread out": DEFAULT,
    "Skew has reversed the means": DEFAULT.replace(skew=-0.04),
    "Equal spreads: no reversal": DEFAULT.replace(sds={"Red": 20, "Blue": 20}),
    "Same mean, different spread": DEFAULT.replace(means={"Red": 5, "Blue": 5}),
    "Mean scores mislead": Scenario(
        {"Red": 20, "Blue": 26}, {"Red": 12, "Blue": 32}, [-25, -10, 2, 14]
    ),
    "Three groups, seven answers": Scenario(
        {"Red": -8, "Blue": 10, "Green": 2},
        {"Red": 16, "Blue": 28, "Green": 20},
        [-35, -20, -7, 7, 20, 35],
    ),
}
