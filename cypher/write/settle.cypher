// After a commit, move what was staged into place. Readers already see the new facts and summaries.
MATCH (n:Staged)
CALL (n) {
  CALL (n) {
    WITH n, coalesce(n.term, n.name) AS term WHERE n.staged_name IS NOT NULL
    SET n.term = nullIf(term, n.staged_name), n.name = n.staged_name, n.name_rank = n.staged_name_rank
    WITH n
    MATCH (p:Predicate {holder: n.id})
    SET p.name = n.name, p.key = n.staged_name_key
  }
  SET n.steps = n.staged_steps, n.facts = coalesce(n.staged_facts, n.facts)
  REMOVE n:Staged, n.staged, n.staged_steps, n.staged_facts, n.staged_name, n.staged_name_rank, n.staged_name_key
} IN TRANSACTIONS OF 10000 ROWS;
// Names have changed since the commit, so readers' caches must go.
MATCH (kb:GraphQA)
SET kb.version = randomUUID()
