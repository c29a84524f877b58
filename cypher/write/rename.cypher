UNWIND $rows AS row
MATCH (t:Term {id: row.id})
SET t.name = row.name, t.name_rank = row.rank, t.term = nullIf(row.term, row.name)
WITH row
MATCH (p:Predicate {holder: row.id})
SET p.name = row.label, p.key = row.key
