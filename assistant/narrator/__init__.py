"""Reading a move, and telling the story: `llm` with any chat model, and `tables` with none."""
