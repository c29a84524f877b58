// A few facts of one predicate: each one's object, and how many such facts its two ends have.
// Replace FACT with the predicate's own type where it has one: a type given as a parameter would scan the whole KB.
MATCH (s)-[r:FACT]->(o)
WHERE r.p = $p AND coalesce(r.load, 0) <= $load
WITH s, o LIMIT $edges
RETURN coalesce(o.term, o.name) AS object, COUNT { (s)-[r:FACT]->() } AS objects, COUNT { ()-[r:FACT]->(o) } AS subjects
