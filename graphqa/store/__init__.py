"""The KB as it is kept in Neo4j: its format, the two ways to load it, and the queries that read it."""
