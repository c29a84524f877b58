"""A model of format 1 with seeded weights, and what the release of that format made of it on the demo KB."""

import json

import numpy as np
from safetensors.numpy import save_file

ANSWERS = {
    "鲁迅的原名是什么？": ("鲁迅 -[原名]-> ?x", 0.1315),
    "Who was born in London?": ("London -[country]-> ?x", 0.1892),
}


def write_model(folder):
    layers = {f"top.{n}": (384, 1536) for n in range(4)} | {"around_mention": (128, 256)}
    linear = {"word": (128, 387), "narrow": (48, 128), "weighings": (16, 128), "context_claim": (2, 128)}
    linear |= {"link.0": (128, 276), "link.2": (128, 128), "step.0": (128, 211), "step.2": (128, 128)}
    linear |= {"predicate": (96, 384), "shape_prior": (9, 128), "whole": (128, 36), "linear_score": (1, 128)}
    linear |= {"score.1.0": (128, 128), "score.1.2": (1, 128)}
    shapes = {"distance.weight": (25, 128), "role.weight": (10, 96), "shape.weight": (9, 128)}
    shapes |= {"evidence": (4,), "claim_bias": ()}
    for name, (width, inner) in layers.items():
        linear |= {f"{name}.self_attn.out_proj": (width, width), f"{name}.norm1": (width,), f"{name}.norm2": (width,)}
        linear |= {f"{name}.linear1": (inner, width), f"{name}.linear2": (width, inner)}
        shapes |= {
            f"{name}.self_attn.in_proj_weight": (3 * width, width),
            f"{name}.self_attn.in_proj_bias": (3 * width,),
        }
    for name, shape in linear.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    rng = np.random.RandomState(0)
    weights = {name: np.array(rng.normal(0, 0.1, shape), np.float16) for name, shape in shapes.items()}
    save_file(weights, folder / "weights.safetensors")
    (folder / "manifest.json").write_text(json.dumps({"tuned_layers": 4, "format": 1}))
