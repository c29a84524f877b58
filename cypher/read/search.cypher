// The keys nearest to a question. $search is built from plain words, so it holds no Lucene syntax of the user's.
CALL db.index.fulltext.queryNodes('graphqa_search', $search, {limit: $limit}) YIELD node
WHERE $first <= coalesce(node.load, 0) <= $load
RETURN DISTINCT node.key AS key
