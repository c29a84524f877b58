// The facts about these terms that have one of $predicates.
MATCH (p:Predicate) WHERE p.digest IN $predicates
WITH collect(p) AS predicates
UNWIND $ids AS id
MATCH (:Term {id: id})-[r]-(:Term)
UNWIND [p IN predicates WHERE p.id = r.p] AS p
WITH p, startNode(r) AS s, endNode(r) AS o
RETURN p.is_fact AS is_fact,
       [coalesce(s.term, s.name), p.term, coalesce(o.term, o.name), o:Literal, coalesce(o.language, '')] AS fact
