"""Put a paper's system together from a model folder."""

from pathlib import Path

from graphqa.model.files import Manifest
from graphqa.model.scorer import choose_device
from graphqa.papers.bert import Parts
from graphqa.papers.luo.system import LuoSystem
from graphqa.papers.zhang.classes import Classifiers
from graphqa.papers.zhang.ensemble import Ensemble
from graphqa.papers.zhang.path import PathSystem
from graphqa.papers.zhang.relation import RelationSystem
from graphqa.systems import System


def load_system(name: str, folder: Path, device: str | None) -> System:
    parts = Parts(folder, Manifest.read(folder), choose_device(device))
    if name == "luo2020":
        return LuoSystem(parts)
    classifiers = Classifiers(parts)
    if name == "zhang2019-path":
        return PathSystem(parts, classifiers)
    if name == "zhang2019-relation":
        return RelationSystem(parts, classifiers)
    return Ensemble(PathSystem(parts, classifiers), RelationSystem(parts, classifiers))
