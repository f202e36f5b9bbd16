"""The games: pure and deterministic. Nothing outside this package knows a rule or a number."""

from rules_core.engine import actions, advise, decide, decision_for, draft, evolve, grades, pending, rules, view

__all__ = ["actions", "advise", "decide", "decision_for", "draft", "evolve", "grades", "pending", "rules", "view"]
