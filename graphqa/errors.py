"""Every error that graphqa raises on purpose. Each message is one sentence that says what to do.

GraphQAError
├── InputError       a file, question or argument that can't be used
├── DownloadError    Neo4j, Java or the base model could not be fetched
├── ServerError      Neo4j can't be started, reached or logged in to
├── StoreError       the database holds something that graphqa must not read or change
└── ModelError       a model folder can't be opened, or its device is missing
"""


class GraphQAError(Exception):
    pass


class InputError(GraphQAError, ValueError):
    pass


class DownloadError(GraphQAError):
    pass


class ServerError(GraphQAError):
    pass


class StoreError(GraphQAError):
    pass


class ModelError(GraphQAError):
    pass
