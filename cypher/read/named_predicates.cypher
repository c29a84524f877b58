// Predicates that the question names outright. They are followed however rare they are.
UNWIND $keys AS key
CALL (key) {
  MATCH (p:Predicate {key: key})
  WHERE $first <= coalesce(p.load, 0) <= $load
  RETURN p.id AS id LIMIT 20
}
RETURN id
