"""Two Writers' leads, a foe and a mob: the cast of the `ensemble` and `table` fixtures."""

ANA, BEN, FOE, MOB = "c1", "c2", "c3", "c4"
