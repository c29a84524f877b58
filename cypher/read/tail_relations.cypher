// The tail relations of one step from a hub, for a predicate that the hub's sample of edges missed.
// Replace FACT with the predicate's own type where it has one: a type given as a parameter would scan the whole hub.
MATCH (t:Term {id: $id})
CALL (t) {
  WITH t WHERE $step % 2 = 0
  MATCH (t)-[r:FACT]->(tail:Term)
  RETURN r, tail LIMIT $scanned
  UNION ALL
  WITH t WHERE $step % 2 = 1
  MATCH (t)<-[r:FACT]-(tail:Term)
  RETURN r, tail LIMIT $scanned
}
WITH r, tail WHERE r.p = $step / 2 AND coalesce(r.load, 0) <= $load
WITH tail LIMIT $edges
WITH COUNT { (tail)--() } AS degree,
     CASE WHEN tail.staged <= $load THEN tail.staged_steps ELSE tail.steps END AS steps
WITH $step AS step, count(*) AS tails, max(degree) AS degree, max(degree > size(steps)) AS repeats,
     collect(DISTINCT steps[..$tail_steps] + [named IN $named_steps WHERE named IN steps[$tail_steps..]]) AS summaries
RETURN [step, tails, degree, repeats, summaries] AS reached
