"""The papers' systems on their test sets. Each MODEL is a folder from `graphqa train --system`.

python benchmarks/papers.py DATA WORK MODEL... [--stages 2000] [--only zhang2019-path]
"""

import argparse
from pathlib import Path

from common import print_figures, public_kb, sample

from graphqa.model.files import Manifest
from graphqa.papers.luo.stages import stage_accuracy

ZHANG = ("zhang2019-rules", "zhang2019-relation", "zhang2019-path", "zhang2019")


def main(data: Path, work: Path, models: list[Path], stages: int | None, only: list[str] | None) -> None:
    for model in models:
        manifest = Manifest.read(model)
        if manifest.system == "luo2020":
            with public_kb(data, work, "fb15k237", model=model) as kb:
                report = kb.evaluate(data / "fb15k237/test.jsonl.gz")
            label = f"luo2020, {manifest.training['ablation'] or 'whole'}"
            print_figures(label, report, "accuracy_by_id", "accuracy_by_text", "link_recall", "mean_links")
            print(f"  link recall at K: {report.link_recall_at}")
            for stage in ("mention-test", "relation-test") if stages else ():
                file = sample(data / "simplequestions" / f"{stage}.jsonl.gz", stages, work / f"{stage}.jsonl")
                print(f"  {stage}: {stage_accuracy(model, file):.3f}", flush=True)
        else:
            for system in only or ZHANG:
                with public_kb(data, work, "ccks2019", model=model, system=system) as kb:
                    print_figures(system, kb.evaluate(data / "ccks2019/test.txt"), "link_recall", "path_recall")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--stages", type=int, help="also measure Luo et al.'s two models, on this many questions each")
    parser.add_argument("--only", action="append", choices=ZHANG)
    main(**vars(parser.parse_args()))
