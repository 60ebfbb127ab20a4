"""The full-text indexes, which triggers keep in step with the tables.

`claim_index` holds each claim with its article's title, and `article_index` each article's title and text.
On SQLite a batch alter of `articles` or `claims` drops these triggers, so it must make them again.
"""

from alembic import op

revision = "0002"
down_revision = "0001"

_TOKENS = "tokenize='porter unicode61 remove_diacritics 2'"
_ADD_ARTICLE = "INSERT INTO article_index (rowid, title, text) VALUES (new.id, new.title, new.text);"
_DROP_ARTICLE = """INSERT INTO article_index (article_index, rowid, title, text)
    VALUES ('delete', old.id, old.title, old.text);"""

SQLITE = [
    f"CREATE VIRTUAL TABLE claim_index USING fts5(claim, title, {_TOKENS})",
    f"""CREATE VIRTUAL TABLE article_index
        USING fts5(title, text, content=articles, content_rowid=id, {_TOKENS})""",
    """CREATE TRIGGER claim_added AFTER INSERT ON claims BEGIN
        INSERT INTO claim_index (rowid, claim, title)
        SELECT new.id, new.text, title FROM articles WHERE id = new.article_id;
    END""",
    """CREATE TRIGGER claim_changed AFTER UPDATE OF text ON claims BEGIN
        UPDATE claim_index SET claim = new.text WHERE rowid = new.id;
    END""",
    """CREATE TRIGGER claim_removed AFTER DELETE ON claims BEGIN
        DELETE FROM claim_index WHERE rowid = old.id;
    END""",
    """CREATE TRIGGER title_changed AFTER UPDATE OF title ON articles BEGIN
        UPDATE claim_index SET title = new.title
        WHERE rowid IN (SELECT id FROM claims WHERE article_id = new.id);
    END""",
    f"CREATE TRIGGER article_added AFTER INSERT ON articles BEGIN {_ADD_ARTICLE} END",
    f"""CREATE TRIGGER article_changed AFTER UPDATE OF title, text ON articles BEGIN
        {_DROP_ARTICLE} {_ADD_ARTICLE}
    END""",
    f"CREATE TRIGGER article_removed AFTER DELETE ON articles BEGIN {_DROP_ARTICLE} END",
]

POSTGRESQL = [
    "CREATE TABLE claim_index (id int PRIMARY KEY REFERENCES claims ON DELETE CASCADE, words tsvector)",
    "CREATE TABLE article_index (id int PRIMARY KEY REFERENCES articles ON DELETE CASCADE, words tsvector)",
    "CREATE INDEX claim_index_words ON claim_index USING gin (words) WITH (gin_pending_list_limit = 256)",
    "CREATE INDEX article_index_words ON article_index USING gin (words)",
    """CREATE FUNCTION index_claim() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO claim_index
        SELECT new.id, to_tsvector('english', new.text || ' ' || title)
        FROM articles WHERE id = new.article_id
        ON CONFLICT (id) DO UPDATE SET words = excluded.words;
        RETURN NULL;
    END $$""",
    # A tsvector holds at most 1 MB, hence the cut.
    """CREATE FUNCTION index_article() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO article_index
        VALUES (new.id, to_tsvector('english', new.title || ' ' || left(new.text, 100000)))
        ON CONFLICT (id) DO UPDATE SET words = excluded.words;
        IF TG_OP = 'UPDATE' THEN
            UPDATE claim_index SET words = to_tsvector('english', claims.text || ' ' || new.title)
            FROM claims WHERE claims.article_id = new.id AND claims.id = claim_index.id;
        END IF;
        RETURN NULL;
    END $$""",
    """CREATE TRIGGER indexed AFTER INSERT OR UPDATE OF text ON claims
        FOR EACH ROW EXECUTE FUNCTION index_claim()""",
    """CREATE TRIGGER indexed AFTER INSERT OR UPDATE OF title, text ON articles
        FOR EACH ROW EXECUTE FUNCTION index_article()""",
]

_FILL_SQLITE = [
    """INSERT INTO claim_index (rowid, claim, title)
        SELECT claims.id, claims.text, title FROM claims JOIN articles ON articles.id = article_id""",
    "INSERT INTO article_index (article_index) VALUES ('rebuild')",
]
_FILL_POSTGRESQL = ["UPDATE claims SET text = text", "UPDATE articles SET text = text"]


def upgrade() -> None:
    db = op.get_bind()
    for statement in SQLITE if db.dialect.name == "sqlite" else POSTGRESQL:
        db.exec_driver_sql(statement)
    for statement in _FILL_SQLITE if db.dialect.name == "sqlite" else _FILL_POSTGRESQL:
        db.exec_driver_sql(statement)
