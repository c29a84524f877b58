"""Question files, and the figures that `graphqa eval` reports."""
