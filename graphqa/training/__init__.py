"""Train the scorer on labelled questions about one KB, or about several."""

from graphqa.training.recipe import Recipe, Source
from graphqa.training.run import train

__all__ = ["Recipe", "Source", "train"]
