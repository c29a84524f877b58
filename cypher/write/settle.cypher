// After a commit, move what was staged into place. Readers already see it.
MATCH (n:Staged)
CALL (n) {
  FOREACH (_ IN CASE WHEN n.staged_name IS NULL THEN [] ELSE [1] END |
    SET n.term = coalesce(n.term, n.name), n.name = n.staged_name)
  SET n.steps = n.staged_steps
  REMOVE n:Staged, n.staged, n.staged_steps, n.staged_name
} IN TRANSACTIONS OF 10000 ROWS
