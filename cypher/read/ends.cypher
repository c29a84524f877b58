// What lies beyond each of these terms: its steps, those that lead to a number or date, and the steps of its namesakes.
UNWIND $ids AS id
MATCH (t:Term {id: id})
WITH t, coalesce(CASE WHEN t.staged <= $load THEN t.staged_steps ELSE t.steps END, []) AS steps
CALL (t) {
  MATCH (t)-[r]->(value)
  WITH r, value LIMIT $edges
  WITH r, value WHERE coalesce(value.number, value.date) IS NOT NULL AND coalesce(r.load, 0) <= $load
  RETURN collect(DISTINCT [2 * r.p, value.unit]) AS measures
}
CALL (t, steps) {
  // Only a plain value, about which nothing is said, may stand for another term.
  WITH t WHERE none(step IN steps WHERE step % 2 = 0)
  CALL (t) {
    MATCH (named:Term {key: t.key})
    RETURN named LIMIT $namesakes
    UNION
    MATCH (alias:Alias {key: t.key})
    WITH alias LIMIT $namesakes
    MATCH (named:Term {id: alias.of})
    RETURN named
  }
  WITH named WHERE named <> t AND $first <= coalesce(named.load, 0) <= $load
  RETURN collect(coalesce(CASE WHEN named.staged <= $load THEN named.staged_steps ELSE named.steps END, [])[..$tail_steps])
    AS namesakes
}
RETURN t.id AS id, steps[..$first_steps] AS steps, measures, namesakes
