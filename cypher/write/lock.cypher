// Held by an open transaction, so that Neo4j frees it if the writer dies.
MATCH (lock:GraphQALock)
SET lock.held = true
