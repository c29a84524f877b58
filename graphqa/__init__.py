"""Ask a knowledge base in Neo4j questions in Chinese or English."""

from graphqa.answer import Answer, Fact, Path, Reading, Status
from graphqa.errors import DownloadError, GraphQAError, InputError, ModelError, ServerError, StoreError
from graphqa.kb import KB, connect, fetch
from graphqa.summary import Counts, LoadSummary

__all__ = [
    "KB",
    "Answer",
    "Counts",
    "DownloadError",
    "Fact",
    "GraphQAError",
    "InputError",
    "LoadSummary",
    "ModelError",
    "Path",
    "Reading",
    "ServerError",
    "Status",
    "StoreError",
    "connect",
    "fetch",
]
