// Every key by which these terms are found.
UNWIND $ids AS id
MATCH (t:Term {id: id})
UNWIND [t.key] + COLLECT { MATCH (a:Alias {of: id}) RETURN a.key } AS key
WITH DISTINCT key WHERE key <> ''
RETURN key
