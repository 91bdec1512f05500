"""The views of a scenario. A comparison has them too, for what-if work on its fit."""
