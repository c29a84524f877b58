// These are made after a first load, which is quicker than keeping them up to date through it.
CREATE INDEX graphqa_predicate_holder IF NOT EXISTS FOR (n:Predicate) ON n.holder;
CREATE INDEX graphqa_alias_of IF NOT EXISTS FOR (n:Alias) ON n.of;
CREATE INDEX graphqa_predicate_digest IF NOT EXISTS FOR (n:Predicate) ON n.digest;
CREATE INDEX graphqa_predicate_key IF NOT EXISTS FOR (n:Predicate) ON n.key;
CREATE INDEX graphqa_term_key IF NOT EXISTS FOR (n:Term) ON n.key;
CREATE INDEX graphqa_alias_key IF NOT EXISTS FOR (n:Alias) ON n.key;
CREATE FULLTEXT INDEX graphqa_search IF NOT EXISTS FOR (n:Term|Alias) ON EACH [n.key]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'cjk'}}
