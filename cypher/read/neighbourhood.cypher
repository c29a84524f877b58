// One- and two-hop paths from each term (types 1 to 4 and 6 of Zhang et al.'s Table 1).
// A step is 2 * the predicate's id, plus 1 against the edge's direction. First steps come from the term's summary.
// Their tail relations come from the summaries of at most $edges neighbours each way, so a hub costs no more.
UNWIND $ids AS id
MATCH (t:Term {id: id})
CALL (t) {
  CALL (t) {
    MATCH (t)-[r]->(tail:Term)
    WHERE coalesce(r.load, 0) <= $load
    RETURN 2 * r.p AS step, tail LIMIT $edges
    UNION ALL
    MATCH (t)<-[r]-(tail:Term)
    WHERE coalesce(r.load, 0) <= $load
    RETURN 2 * r.p + 1 AS step, tail LIMIT $edges
  }
  WITH step, COUNT { (tail)--() } AS degree,
       CASE WHEN tail.staged <= $load THEN tail.staged_steps ELSE tail.steps END AS steps
  WITH step, count(*) AS tails, max(degree) AS degree, max(degree > size(steps)) AS repeats,
       collect(DISTINCT steps[..$tail_steps] + [named IN $named_steps WHERE named IN steps[$tail_steps..]]) AS summaries
  RETURN collect([step, tails, degree, repeats, summaries]) AS reached
}
WITH id, reached, coalesce(CASE WHEN t.staged <= $load THEN t.staged_steps ELSE t.steps END, []) AS steps
RETURN id, steps[..$first_steps] + [named IN $named_steps WHERE named IN steps[$first_steps..]] AS steps, reached
