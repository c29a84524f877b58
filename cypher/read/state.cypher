// The KB's format, its last committed load and its counts. No row means that nothing was ever loaded.
MATCH (kb:GraphQA)
RETURN properties(kb) AS state
