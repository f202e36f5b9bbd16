import pytest

from assistant import Story
from assistant.recordings.readers.lore import read_lore

# Every word of a secret has "zz" in it.
MARKED = [
    "> [!gm]\n> zz one\n>\n> - zz two\n>\n> ## zz heading\n> zz three",
    "> [!secret]- zz title\n> zz one",
    "> [!warning] DM only\n> zz one\n>\n> zz two",
    "> [!note|gm-only]\n> zz one",
    "> [!note]\n> Open.\n> > [!spoiler]\n> > zz one",
    "> **GM:** zz one\n>\n> zz two",
    "## GM Notes\nzz one\n### zz deeper\nzz two\n## Open",
    "## 🔒 DM's eyes only\nzz one\n## Open",
    "##\xa0GM\xa0Notes\nzz one\n## Open",
    "## zz Mara (secret)\nzz one\n## Open",
    "## Secrets & clues\n| a | b |\n|-|-|\n| zz | zz |\n# Open",
    "Spoilers\n--------\nzz one\n## Open",
    "## What the players don't know\nzz one\n## Open",
    "## Mara %%zz traitor%%\nOpen.",
    "## Mara ||zz traitor||\nOpen.",
    "**GM only:**\n\nzz one\n\n- zz two\n\n---",
    "GM: zz one\nzz two",
    "Open. **Secret:** zz one. zz two.",
    "Open (GM: zz one)",
    "Open. zz has a secret: zz one.",
    "Role: open\nsecret:: zz one",
    "Open. GM only — zz one",
    "Secret - zz one",
    "[GM] zz one",
    "zz one #gm-only",
    "- Open\n- Secret: zz one\n  - zz two\n\n  zz three\n- Open",
    "- Secrets\n  - zz one\n- Open",
    "Open. GM notes:\n- zz one\n- zz two",
    "Open %% zz one %% open.",
    "Open %% zz one\n\n# zz heading\n\n- zz two\n%%",
    "%%\n```\nzz one\n```\n%%",
    "Open ||zz one|| open ||zz\nzz two||.",
    "Open [[Page|open]] >!zz one!<",
    "Open <!-- zz one\n\nzz two -->",
    '<p>Open.</p><section class="secret" id="secret-1"><p>zz one</p>\n\n<section>zz</section>\n\nzz two</section>',
    "<div class='gm-only'>\n\n# zz heading\n\nzz one\n\n</div>",
    "<details><summary>Spoiler</summary>\n\nzz one\n\n</details>",
    "<h2>GM Notes</h2><p>zz one</p><h2>Open</h2>",
    "```ad-secret\nzz one\n\nzz two\n```",
    ":::gm\nzz one\n:::",
    "| Name | Secret |\n|-|-|\n| Open | zz one |",
    "| Field | Value |\n|-|-|\n| Secret | zz one |\n| Open | ||zz two|| |",
]


@pytest.mark.parametrize("marked", MARKED)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_what_is_marked_is_secret_and_what_surrounds_it_is_not(marked, line_end):
    lines = read_lore(f"# Town\n\nBefore.\n\n{marked}\n\nAfter.\n".replace("\n", line_end))
    public = " ".join(f"{line.speaker} {line.text}" for line in lines if not line.secret)
    assert "zz" not in public
    assert "Before." in public and "After." in public
    assert public.count("Open") >= min(marked.count("Open"), 1)
    assert "<!--" in marked or any("zz" in line.text for line in lines if line.secret)


@pytest.mark.parametrize(
    "text",
    [
        "# The Secret Garden\n\nIt is no secret that the keeper drinks.",
        "# The Keeper\n\nA secret door is hidden here. The GM rolls for it.",
        "# Spoiler-free summary\n\nPrices rose 5% and then 10%.",
        "> [!note] Rumour\n> The mill is haunted.",
        "Type `%%` or `a || b || c` to see.",
        "| a | b | c | d | e |\n|-|-|-|-|-|\n| 1 || 2 || 3 |",
        '<section class="secret revealed"><p>Told already.</p></section>',
        "---\nsecret: false\ntags: [town, secret-society]\n---\nOpen.",
    ],
)
def test_ordinary_notes_stay_public(text):
    assert {line.secret for line in read_lore(text)} == {False}


@pytest.mark.parametrize(
    "front",
    ["secret: true", "GM-only: yes", "visibility: gm", "tags:\n  - npc\n  - secret", "a: b\n\npublic: false"],
)
def test_front_matter_can_make_a_file_secret(front):
    lines = read_lore(f"---\n{front}\n---\n# A\n\nOne.")
    assert (lines[0].text, {line.secret for line in lines}) == ("One.", {True})


def test_a_card_takes_nothing_from_a_secret_line(tmp_path):
    (path := tmp_path / "town.md").write_text(
        "# Odo Finch\n\n%% zz first %%\n\nHe bakes. Secret: zz\n\n## GM Notes\n\nzz\n\n### Zz Plot\n\nzz\n"
    )
    with Story.open_or_start("tale") as story:
        story.add(path, notes=True)
        assert [(card.name, card.facts[0].text) for card in story._file.cards("")] == [("Odo Finch", "He bakes.")]
        assert [card.name for card in story.cards() if card.secret] == ["Zz Plot"]
