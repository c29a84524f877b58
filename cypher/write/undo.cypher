// Remove an addition that did not commit. Both ends of each of its facts are staged.
MATCH (:Staged)-[r]->()
WHERE r.load > $load
CALL (r) { DELETE r } IN TRANSACTIONS OF 10000 ROWS;
MATCH (n:Staged)
CALL (n) {
  REMOVE n:Staged, n.staged, n.staged_steps, n.staged_facts, n.staged_name, n.staged_name_rank, n.staged_name_key
  WITH n WHERE n.load > $load
  DELETE n
} IN TRANSACTIONS OF 10000 ROWS
