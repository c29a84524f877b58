// Each row is [a predicate's digest, the id of the term that would hold its label].
UNWIND $rows AS row
OPTIONAL MATCH (p:Predicate {digest: row[0]})
OPTIONAL MATCH (holder:Term {id: row[1]}) WHERE holder.name_rank IS NOT NULL
RETURN p.id AS id, p.type AS type, holder.name AS label
