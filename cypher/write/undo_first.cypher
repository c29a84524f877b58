// Remove a first load that did not commit.
MATCH (:Term)-[r]->(:Term)
CALL (r) { DELETE r } IN TRANSACTIONS OF 10000 ROWS;
MATCH (n:Term|Alias|Predicate)
CALL (n) { DELETE n } IN TRANSACTIONS OF 10000 ROWS
