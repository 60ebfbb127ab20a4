"""Named marks: how far each poll has read, and the desk's switches."""

from sqlalchemy import Column, Connection, Table, select

from storage.schema import Words, metadata, text_column, upsert

cursors = Table("cursors", metadata, Column("name", Words, primary_key=True), text_column("value"))


def get(db: Connection, name: str) -> str | None:
    value: str | None = db.scalar(select(cursors.c.value).where(cursors.c.name == name))
    return value


def put(db: Connection, name: str, value: str) -> None:
    insert = upsert(db, cursors).values(name=name, value=value)
    db.execute(insert.on_conflict_do_update(index_elements=["name"], set_={"value": value}))


def remove(db: Connection, name: str) -> None:
    db.execute(cursors.delete().where(cursors.c.name == name))
