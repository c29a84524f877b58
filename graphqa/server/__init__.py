"""The Neo4j Community server behind a KB folder."""
