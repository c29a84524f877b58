"""A question flows one way: mentions → links → candidates → scores (`graphqa.model`) → answer."""
