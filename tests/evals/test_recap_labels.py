from pathlib import Path

import evals
from evals import recap_labels


def test_the_saved_labels_cover_every_system(capsys):
    recap_labels.score(Path(evals.__file__).parent / "labels" / "recap")
    shown = capsys.readouterr().out
    assert all(f"| {system} | scenes |" in shown for system in ("builtin", "capable", "released"))
    assert "Keepable" in shown and "Played" in shown
