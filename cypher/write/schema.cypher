// Made after a first load and in one transaction, so that one scan of the store fills them all.
// Ids are unique because there is one writer at a time: a constraint would cost a scan of its own.
CREATE INDEX graphqa_term_id IF NOT EXISTS FOR (n:Term) ON n.id;
CREATE INDEX graphqa_predicate_id IF NOT EXISTS FOR (n:Predicate) ON n.id;
CREATE INDEX graphqa_predicate_holder IF NOT EXISTS FOR (n:Predicate) ON n.holder;
CREATE INDEX graphqa_alias_of IF NOT EXISTS FOR (n:Alias) ON n.of;
CREATE INDEX graphqa_predicate_digest IF NOT EXISTS FOR (n:Predicate) ON n.digest;
CREATE INDEX graphqa_predicate_key IF NOT EXISTS FOR (n:Predicate) ON n.key;
CREATE INDEX graphqa_term_key IF NOT EXISTS FOR (n:Term) ON n.key;
CREATE INDEX graphqa_alias_key IF NOT EXISTS FOR (n:Alias) ON n.key
