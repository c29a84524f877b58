// Of equally good names a load keeps the first, so the names in use come first.
UNWIND [true, false] AS in_use
MATCH (a:Alias)
WHERE $first <= coalesce(a.load, 0) <= $load AND (a.is_name OR NOT in_use)
MATCH (t:Term {id: a.of})
WHERE (a.is_name AND a.text = t.name) = in_use
WITH a, t, CASE WHEN a.is_name THEN 'name' ELSE 'alias' END AS role
RETURN [coalesce(t.term, t.name), role, a.text, true, coalesce(a.language, ''), '', role, coalesce(a.rank, 0)] AS alias
