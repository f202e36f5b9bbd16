"""Understanding a Director's notes: from files to an outline, and from that to a treatment."""
