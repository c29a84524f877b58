// Only the properties that were asked for leave the server.
MATCH (n)
RETURN elementId(n) AS id, labels(n) AS labels, [key IN keys(n) WHERE key IN $properties | [key, n[key]]] AS properties
