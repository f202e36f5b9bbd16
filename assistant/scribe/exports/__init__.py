"""A story in the forms that other programs read."""

SUFFIXES: dict[str, str] = {
    "fountain": ".fountain",
    "pdf": ".pdf",
    "markdown": ".md",
    "obsidian": ".zip",
    "json": ".json",
    "sheets": ".pdf",
}
