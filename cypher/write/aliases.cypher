UNWIND $rows AS row
WITH row
WHERE $stamp IS NULL OR NOT EXISTS {
  MATCH (a:Alias {key: row.key})
  WHERE a.of = row.of AND a.text = row.text AND a.is_name = row.is_name
    AND coalesce(a.language, '') = coalesce(row.language, '')
}
CREATE (a:Alias)
SET a = row, a.load = $stamp
FOREACH (_ IN CASE WHEN $stamp IS NULL THEN [] ELSE [1] END | SET a:Staged)
RETURN count(*) AS created
