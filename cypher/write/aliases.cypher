// Each row is [entity id, text, language, whether it is a name, key, rank, whether the key is not the entity's own].
UNWIND $rows AS row
WITH row
WHERE $whole OR NOT EXISTS {
  MATCH (a:Alias {of: row[0]})
  WHERE a.text = row[1] AND coalesce(a.language, '') = coalesce(row[2], '') AND a.is_name = row[3]
}
CREATE (a:Alias {of: row[0], text: row[1], language: row[2], is_name: row[3], key: row[4], rank: row[5], load: $stamp})
FOREACH (_ IN CASE WHEN $whole THEN [] ELSE [1] END | SET a:Staged)
FOREACH (_ IN CASE WHEN row[6] THEN [1] ELSE [] END | SET a:Searched)
RETURN count(*) AS created
