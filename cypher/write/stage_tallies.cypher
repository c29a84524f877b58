UNWIND $rows AS row
MATCH (p:Predicate {id: row[0]})
SET p:Staged, p.staged_facts = p.facts + row[1]
