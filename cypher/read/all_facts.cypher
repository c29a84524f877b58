// A record for each subject, because the driver's cost is by the record.
MATCH (s:Term)
WHERE $first <= coalesce(s.load, 0) <= $load AND NOT s:Literal
RETURN [(s)-[r]->(o:Term) WHERE coalesce(r.load, 0) <= $load |
  [coalesce(s.term, s.name), r.p, coalesce(o.term, o.name), o:Literal, coalesce(o.language, ''), coalesce(o.datatype, '')]
] AS facts
