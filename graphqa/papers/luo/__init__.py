"""Luo et al. (2020): A BERT-based Approach with Relation-aware Attention for Knowledge Base Question Answering."""
