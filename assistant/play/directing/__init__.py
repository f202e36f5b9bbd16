"""What a person who directs is given: their prep, clocks and dice, and answers to suggest."""
