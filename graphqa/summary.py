"""What a load reports."""

from dataclasses import dataclass

from graphqa.loaders import SourceSummary


@dataclass(frozen=True)
class Counts:
    triples: int = 0
    entities: int = 0
    predicates: int = 0
    types: int = 0
    aliases: int = 0


@dataclass(frozen=True)
class LoadSummary:
    sources: list[SourceSummary]
    counts: Counts | None  # of the whole KB afterwards; None in a dry run

    def lines(self) -> list[str]:
        lines = []
        for source in self.sources:
            lines.append(f"{source.name}: {source.format}" + (f", in {source.encoding}" if source.encoding else ""))
            if source.columns:
                lines.append(f"  columns: {', '.join(source.columns)}")
            lines.append(
                f"  records: {source.records:,}" + f", and {source.skipped:,} bad rows skipped" * bool(source.skipped)
            )
            lines += ["  e.g. " + " | ".join(_short(term) for term in sample) for sample in source.samples]
            lines += ["  note: " + f"{count:,} " * bool(count) + note for note, count in source.notes.items()]
        if self.counts:
            lines.append(
                "The KB holds " + ", ".join(f"{count:,} {name}" for name, count in vars(self.counts).items()) + "."
            )
        return lines

    def __str__(self) -> str:
        return "\n".join(self.lines())


def _short(term: str) -> str:
    return term if len(term) <= 70 else f"{term[:69]}…"
