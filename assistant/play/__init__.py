"""The turn loop, and all that Cuecard does as a Director."""
