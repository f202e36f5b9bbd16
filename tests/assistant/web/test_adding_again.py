def test_uploaded_notes_of_one_name_are_told_apart_by_their_content(table, tmp_path):
    table.create()
    fen = "# Fen\n\nEels are farmed here.\n"
    for text in (fen, "# Port\n\nShips dock here.\n", f"{fen}\nThe houses stand on stilts.\n"):
        (tmp_path / "Overview.md").write_text(text)
        table.add(tmp_path / "Overview.md", holds="notes")
        job = table.finished()
    assert job["notices"][0] == "Updated Overview (notes, 2 lines). 1 line added."
    assert [each["name"] for each in table.story["sources"]] == ["Overview", "Overview-2"]
