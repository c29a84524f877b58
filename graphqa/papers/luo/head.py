"""Relation detection on top of BERT: equations 3 to 14."""

import torch
from torch import Tensor, nn

from graphqa.papers.bert import MAX_TOKENS, Bert
from graphqa.papers.pairs import PairScorer
from graphqa.papers.tagger import run_lstm

ABLATIONS = ("bert", "no-attention", "no-lstm", "linear", "mean")  # the rows of Table VI
_LSTM_WIDTH = 128
_RELATION_WIDTH = 200


def fact_scorer(bert: Bert, relations: int, ablation: str | None) -> PairScorer:
    return PairScorer(bert, None if ablation == "bert" else RelationAware(bert.width, relations, ablation))


class RelationAware(nn.Module):
    def __init__(self, width: int, relations: int, ablation: str | None) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.1)
        self.sequence = None if ablation == "no-lstm" else _Sequence(width, ablation == "linear")
        self.attention = None if ablation == "no-attention" else _Attention(width, relations, ablation == "mean")
        self.combine = nn.Linear((self.sequence is not None) + (self.attention is not None), 1)
        nn.init.ones_(self.combine.weight)

    def forward(self, states: Tensor, mask: Tensor, relations: Tensor) -> Tensor:
        states = self.dropout(states)
        z1 = [] if self.sequence is None else [self.sequence(states, mask)]
        z2 = [] if self.attention is None else [self.attention(states[:, 0], relations)]
        score: Tensor = self.combine(torch.stack(z1 + z2, -1))  # (14)
        return score[:, 0]


class _Sequence(nn.Module):
    def __init__(self, width: int, is_linear: bool) -> None:
        super().__init__()
        lstm = nn.LSTM(width, _LSTM_WIDTH, batch_first=True, bidirectional=True)
        self.layer = nn.Linear(width, 2 * _LSTM_WIDTH) if is_linear else lstm
        self.weights = nn.Parameter(torch.zeros(MAX_TOKENS, 2 * _LSTM_WIDTH))
        # The weights of each position are learnt as a shared part and the position's own.
        self.shared = nn.Parameter(torch.randn(2 * _LSTM_WIDTH) * 0.1)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        if isinstance(self.layer, nn.LSTM):
            outputs = run_lstm(self.layer, states, mask.sum(1))  # (3-8)
        else:
            outputs = self.layer(states) * mask[..., None]
        return (outputs * (self.shared + self.weights[: states.shape[1]])).sum((1, 2)) / 16  # (9)


class _Attention(nn.Module):
    def __init__(self, width: int, relations: int, is_mean: bool) -> None:
        super().__init__()
        self.embedding = nn.Embedding(relations + 1, _RELATION_WIDTH)  # the first row is for unseen relations
        nn.init.normal_(self.embedding.weight, std=0.02)
        nn.init.constant_(self.embedding.weight[:, :8], 0.2)  # so that an unseen relation still passes BERT's score on
        self.project = nn.Linear(width, _RELATION_WIDTH, bias=False)
        weigh = nn.Sequential(nn.Linear(2 * _RELATION_WIDTH, 128, bias=False), nn.Tanh(), nn.Linear(128, 1, bias=False))
        self.weigh = None if is_mean else weigh

    def forward(self, first: Tensor, relations: Tensor) -> Tensor:
        vectors, projected = self.embedding(relations.clamp(min=0)), self.project(first)  # (11)
        logits = torch.zeros_like(vectors[..., 0])
        if self.weigh is not None:
            logits = self.weigh(torch.cat([vectors, projected[:, None].expand_as(vectors)], -1))[..., 0]
        alpha = logits.masked_fill(relations < 0, -1e4).softmax(-1)  # (13)
        score: Tensor = (projected * (alpha[..., None] * vectors).sum(1)).sum(-1)  # (10, 12)
        return score
