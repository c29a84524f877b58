MATCH ()-[r]->()
UNWIND keys(r) + [''] AS property
RETURN type(r) AS type, property, count(*) AS count
ORDER BY type, property
