"""What a page of notes marks as secret is in no part of the treatment that the players or the narrator are given."""

import pytest

from assistant import Models, Story

SCENE = "# Mill\n\n## Scene 1: The weir\n"


@pytest.mark.parametrize(
    "page",
    [
        f"{SCENE}> [!secret]\n> Goal: frame QUINCE\n",
        f"{SCENE}%% Goal: frame QUINCE %%\n",
        f"{SCENE}\n### GM only\nRead aloud: QUINCE did it.\n",
        f"{SCENE}\n## Party\n- **Wren** - a burglar. Secretly wants to sell QUINCE.\n",
        f"{SCENE}\n## Party\n### Wren\nA burglar.\n%% Wants: to sell QUINCE %%\n",
        "%% the quince is poisoned %%\n\n## Scene 1: The weir\nBlack water.\n",
        "# Mill %% a quince did it %%\n\n## Scene 1: Cellar %% the quince is a trap %%\nDark.\n",
        f"{SCENE}\n## NPCs\n### Hask %% a QUINCE %%\nA miller.\n",
        f"{SCENE}\n## GM Notes\n### NPCs\n- **Pim** - a QUINCE.\n",
        f"{SCENE}\n## GM Notes\n### Party\n- **Pim** - a QUINCE.\n",
        f"{SCENE}\n## NPCs\n> [!secret]\n> | Name | Role |\n> | --- | --- |\n> | Vex | a QUINCE |\n",
    ],
)
def test_a_marked_secret_is_kept_but_is_in_no_public_part(page, tmp_path):
    (tmp_path / "prep.md").write_text(page)
    with Story.create("demo", Models(), treatment=str(tmp_path / "prep.md"), director="human") as story:
        plan = story.treatment
        scenes = [(each.place, each.goal, each.opening) for each in plan.scenes]
        public = plan.title, plan.premise, plan.leads, scenes, [(each.name, each.about) for each in plan.cast]
        assert "quince" not in str(public).lower()
        assert story.recall("QUINCE") and not story.recall("QUINCE", seat="w1")


def test_a_leads_open_want_is_still_their_drive(tmp_path):
    (tmp_path / "prep.md").write_text(
        f"{SCENE}\n## Party\n- **Wren** - a burglar. Wants to retire. Secret: she is broke.\n"
    )
    assert Story.draft(Models(), treatment=str(tmp_path / "prep.md")).treatment().leads[0].drive == "retire"
