"""The trained part. BERT reads the question once, and every candidate is scored against that one reading.

A link or a step claims some of the question's words. A candidate is scored on its parts, on the words that they leave
unexplained, and on the words that they claim twice.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from graphqa.model import features
from graphqa.model.batch import Batch
from graphqa.model.encoder import run_layers
from graphqa.model.features import REACH
from graphqa.stages.readings import MORE, OUTCOMES, Verb

IMPOSSIBLE = -1e4
_WEIGHINGS = 16
_EVIDENCE = 1 + features.MATCH_CHANNELS


class Network(nn.Module):
    def __init__(self, top: nn.ModuleList, encoder_width: int, width: int) -> None:
        def mlp(inputs: int, outputs: int) -> nn.Sequential:
            return nn.Sequential(nn.Linear(inputs, width), nn.GELU(), nn.Linear(width, outputs))

        super().__init__()
        narrow = 3 * width // 8
        self.top = top
        self.word = nn.Linear(encoder_width + features.WORD_FEATURES, width)
        self.distance = nn.Embedding(2 * REACH + 1, width)
        self.around_mention = nn.TransformerEncoderLayer(width, 4, 2 * width, 0.0, "gelu", batch_first=True)
        self.narrow = nn.Linear(width, narrow)
        self.weighings = nn.Linear(width, _WEIGHINGS)
        self.context_claim = nn.Linear(width, 2)
        self.link = mlp(2 * width + features.LINK_FEATURES + 2, width)
        self.predicate = nn.Linear(encoder_width, 2 * narrow)
        self.traits = nn.Linear(features.PREDICATE_FEATURES, 2 * narrow)
        self.role = nn.Embedding(features.ROLES, 2 * narrow)
        self.evidence = nn.Parameter(torch.tensor([6.0, 1.5, 1.5, 0.5]))
        self.claim_bias = nn.Parameter(torch.tensor(-3.5))
        self.step = mlp(4 * narrow + 3 * _EVIDENCE + 4 + features.PREDICATE_FEATURES, width)
        self.shape = nn.Embedding(features.SHAPES, width)
        self.shape_prior = nn.Linear(width, features.SHAPES)
        self.intent = nn.Linear(width, width)
        self.outcome_prior = nn.Linear(width, OUTCOMES)
        self.verb_prior = nn.Linear(width, len(Verb))
        self.whole = nn.Linear(2 * _WEIGHINGS + features.CANDIDATE_FEATURES, width)
        self.score = nn.Sequential(nn.GELU(), mlp(width, OUTCOMES))
        self.linear_score = nn.Linear(width, OUTCOMES)
        for embedding in (self.distance, self.role, self.shape):
            nn.init.normal_(embedding.weight, std=0.3)

    def read(self, states: Tensor, padding: Tensor) -> Tensor:
        """Finish the encoding that the frozen layers began. Padding comes out as zeros."""
        return run_layers(self.top, states, padding).float().masked_fill(padding[..., None], 0)

    def forward(self, batch: Batch, tokens: Tensor, vectors: Tensor) -> Tensor:
        """A logit for each candidate and outcome. `vectors` has a row for each predicate of each question."""
        encoded = batch.pooling @ tokens
        present = ~batch.word_padding
        words = self.word(torch.cat([functional.dropout(encoded, 0.1, self.training), batch.word_features], -1))

        # The question as seen from each mention.
        place = torch.arange(words.shape[1], device=words.device)
        start, end = batch.mentions[:, :1], batch.mentions[:, 1:]
        distance = ((place - start).clamp(max=0) + (place - end + 1).clamp(min=0)).clamp(-REACH, REACH)
        inside = distance == 0
        outside = ~inside & _take(present, batch.mention_question)
        views = self.around_mention(
            _take(words, batch.mention_question) + self.distance(distance + REACH),
            src_key_padding_mask=~(inside | outside),
        )

        links, link_claims = self._links(batch, views, inside, outside)
        steps, step_claims = self._steps(batch, vectors, encoded, tokens.sum(1), views, outside)

        claims = torch.cat([_parts(link_claims, batch.candidate_links), _parts(step_claims, batch.candidate_steps)], 1)
        claimed = claims.amax(1)
        faults = torch.stack([1 - claimed, claims.sum(1) - claimed], 1)
        weighings = functional.softplus(self.weighings(words)) * present[..., None] / 4
        whole = (faults @ _take(weighings, batch.candidate_question)).flatten(1)
        gist, question = _mean(words, present), batch.candidate_question
        hidden = (
            _parts(links, batch.candidate_links).sum(1)
            + _parts(steps, batch.candidate_steps).sum(1)
            + self.shape(batch.candidate_shape)
            + _take(self.intent(gist), question)
            + self.whole(torch.cat([whole, batch.candidate_features], -1))
        )
        verbs = (_take(self.verb_prior(gist), question) * batch.candidate_features[:, -len(Verb) :]).sum(-1)
        shared = self.shape_prior(gist)[question, batch.candidate_shape] + verbs - whole[:, _WEIGHINGS + 1]
        unexplained = whole[:, :1] * (torch.arange(OUTCOMES, device=words.device) != MORE)  # later moves may explain
        logits = self.score(hidden) + self.linear_score(hidden) + _take(self.outcome_prior(gist), question)
        return torch.where(batch.candidate_outcomes, logits + shared[:, None] - unexplained, IMPOSSIBLE)

    def _links(self, batch: Batch, views: Tensor, inside: Tensor, outside: Tensor) -> tuple[Tensor, Tensor]:
        mention = batch.link_mention
        context = batch.link_context * _take(self.context_claim(views).sigmoid(), mention)
        seen = _take(torch.cat([_mean(views, inside), _mean(views, outside)], -1), mention)
        vectors = self.link(torch.cat([seen, 2 * batch.link_features, context.sum(1)], -1))
        return vectors, torch.maximum(_take(inside, mention).float(), context.amax(-1))

    def _steps(
        self, batch: Batch, vectors: Tensor, encoded: Tensor, sentence: Tensor, views: Tensor, outside: Tensor
    ) -> tuple[Tensor, Tensor]:
        question, mention, predicate = batch.predicate_question, batch.step_mention, batch.step_predicate
        # Against every question's words in one product, which is cheaper than copying the words for each predicate.
        own = torch.arange(len(vectors), device=vectors.device), question
        similarity = torch.einsum("pd,qwd->pqw", vectors, functional.normalize(encoded, dim=-1))[own]
        overall = (vectors @ functional.normalize(sentence, dim=-1).T)[own]
        evidence = _take(torch.cat([similarity[..., None], batch.predicate_match], -1), predicate)
        free = _take(outside, mention)
        evidence = evidence * free[..., None]

        meaning = self.predicate(functional.dropout(vectors, 0.2, self.training) * 8)
        # Now and then a predicate is hidden but for how it matches the question, as one from a new schema will be.
        meaning = functional.dropout1d(meaning, 0.2, self.training) + self.traits(batch.predicate_features)
        role = self.role(batch.step_role)
        query, content = (_take(meaning, predicate) + role).chunk(2, -1)
        view = _take(self.narrow(views), mention)
        affinity = (view @ query[..., None])[..., 0] / view.shape[-1] ** 0.5 + evidence @ self.evidence
        affinity = affinity.masked_fill(~free, -30)
        attention = affinity.softmax(-1)[:, None]
        claims = (affinity + self.claim_bias).sigmoid()
        attended = (attention @ view)[:, 0]

        traits = _take(batch.predicate_features, predicate)
        share_matched = (evidence[..., 1:3].sum(1) * traits[:, :1]).clamp(max=1)
        summary = [
            attended,
            content,
            attended * content,
            attended * role[:, : view.shape[-1]],
            3 * (attention @ evidence)[:, 0],
            3 * evidence.amax(1),
            evidence.sum(1).clamp(max=6) / 2,
            3 * share_matched,
            6 * _take(overall, predicate)[:, None],
            claims.sum(1, keepdim=True) / 2,
            traits,
        ]
        return self.step(torch.cat(summary, -1)), claims


def _take(rows: Tensor, index: Tensor) -> Tensor:
    return rows.index_select(0, index)


def _parts(rows: Tensor, index: Tensor) -> Tensor:
    """Rows by a table of indices, with zeros for -1."""
    return _take(functional.pad(rows, (0, 0, 1, 0)), index.flatten() + 1).view(*index.shape, rows.shape[1])


def _mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True).clamp(min=1)
