MATCH (s)-[r]->(o)
RETURN elementId(s) AS subject, type(r) AS type, elementId(o) AS object
