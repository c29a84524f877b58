// Nodes at which the question's terms meet (types 5, 7 and 8 of Zhang et al.'s Table 1), grouped by how they meet.
// Each pair is [the term with fewer edges, the other, whether the other has at most $edges too].
UNWIND $pairs AS pair
MATCH (a:Term {id: pair[0]}), (b:Term {id: pair[1]})
CALL (a, b, pair) {
  CALL (a) {
    MATCH (a)-[r1]-(x:Term)
    RETURN r1, x LIMIT $edges
  }
  // Joining two hubs would scan one of them.
  WITH r1, x WHERE coalesce(r1.load, 0) <= $load AND (pair[2] OR COUNT { (x)--() } <= $edges)
  WITH r1, x SKIP 0
  MATCH (x)-[r2]-(b)
  WHERE r2 <> r1 AND coalesce(r2.load, 0) <= $load
  RETURN r1, x, r2 LIMIT $met
}
UNWIND [[pair[0], 2 * r1.p + toInteger(startNode(r1) <> a)], [pair[1], 2 * r2.p + toInteger(startNode(r2) <> b)]] AS arm
WITH DISTINCT x, arm ORDER BY arm
WITH x, collect(arm) AS arms
WITH arms, COUNT { (x)--() } AS degree, CASE WHEN x.staged <= $load THEN x.staged_steps ELSE x.steps END AS steps
RETURN arms, count(*) AS tails, max(degree) AS degree,
       collect(DISTINCT steps[..$tail_steps] + [named IN $named_steps WHERE named IN steps[$tail_steps..]])[..20] AS summaries
