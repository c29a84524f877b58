"""The scorer: a BERT encoder, and a head that ranks entity and path together. Nothing here talks to Neo4j."""
