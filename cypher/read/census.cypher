// Whether the database holds anything but graphqa's own nodes. Each count is read from Neo4j's count store.
RETURN COUNT { () } AS nodes,
       COUNT { (:GraphQA) } + COUNT { (:GraphQALock) } AS markers,
       COUNT { (:Term) } + COUNT { (:Alias) } + COUNT { (:Predicate) } AS content
