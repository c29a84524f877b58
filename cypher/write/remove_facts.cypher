// Each row is [subject id, predicate digest, objects], with each object as its text or its id.
UNWIND $rows AS row
MATCH (s:Term {id: row[0]}), (p:Predicate {digest: row[1]})
WITH row, s, p SKIP 0
MATCH (s)-[r]->(o:Term)
WHERE r.p = p.id AND (o.id IN row[2] OR coalesce(o.term, o.name) IN row[2])
DELETE r
RETURN s.id AS subject, p.id AS p, o.id AS object, p.is_fact AS is_fact,
       [coalesce(s.term, s.name), p.term, coalesce(o.term, o.name), o:Literal, coalesce(o.language, '')] AS fact
