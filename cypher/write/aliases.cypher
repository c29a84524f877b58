UNWIND $rows AS row
WITH row
WHERE $whole OR NOT EXISTS {
  MATCH (a:Alias {of: row.of})
  WHERE a.text = row.text AND a.is_name = row.is_name
    AND coalesce(a.language, '') = coalesce(row.language, '')
}
CREATE (a:Alias)
SET a = row, a.load = $stamp
FOREACH (_ IN CASE WHEN $whole THEN [] ELSE [1] END | SET a:Staged)
RETURN count(*) AS created
