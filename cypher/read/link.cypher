// The terms whose name, value or alias has one of $keys.
// Where namesakes are too many, those stay whose qualifier or predicates the question mentions, then the best known.
UNWIND $keys AS key
CALL (key) {
  CALL (key) {
    MATCH (t:Term {key: key})
    WHERE $first <= coalesce(t.load, 0) <= $load
    RETURN t, true AS by_name, null AS rank, t.name AS spelling LIMIT $scanned
    UNION ALL
    MATCH (a:Alias {key: key})
    WHERE $first <= coalesce(a.load, 0) <= $load
    WITH a LIMIT $scanned
    MATCH (t:Term {id: a.of})
    RETURN t, a.is_name AS by_name, a.rank AS rank, a.text AS spelling
  }
  WITH t, max(by_name) AS by_name, min(rank) AS rank, collect(spelling) AS spellings
  WITH t, by_name, rank, spellings, coalesce(t.term, t.name) AS term, COUNT { (t)--() } AS degree,
       CASE WHEN t.staged <= $load THEN t.staged_steps ELSE t.steps END AS steps
  WITH t, by_name, rank, spellings, term, degree, size([step IN $named_steps WHERE step IN steps]) AS named
  ORDER BY size([word IN $words WHERE term CONTAINS word]) + sign(named) DESC, degree DESC, rank, t.id
  LIMIT $kept
  RETURN t, by_name, rank, spellings, term, degree, named
}
RETURN key, t.id AS id, term, t.name AS name, t:Literal AS literal, by_name, rank, spellings, degree, named
