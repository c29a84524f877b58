UNWIND $ids AS id
MATCH (p:Predicate {id: id})
RETURN p.id AS id, p.term AS term, p.name AS name, p.type AS type, p.gives_type AS gives_type
