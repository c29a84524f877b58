// Remove a whole KB that readers no longer see: one that was replaced, or one whose load did not commit.
MATCH (t:Term)-[r]->()
WHERE NOT $first <= coalesce(t.load, 0) <= $load
CALL (r) { DELETE r } IN TRANSACTIONS OF 10000 ROWS;
MATCH (n:Term|Alias|Predicate)
WHERE NOT $first <= coalesce(n.load, 0) <= $load
CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 10000 ROWS
