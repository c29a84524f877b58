UNWIND $ids AS id
MATCH (t:Term {id: id})
RETURN id, coalesce(t.term, t.name) AS term, t.name AS name,
       COLLECT { MATCH (a:Alias {of: id}) WHERE a.is_name RETURN [a.text, a.language] } AS names
