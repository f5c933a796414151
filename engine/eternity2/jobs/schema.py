"""The job store's tables, and opening a database. Any change here needs a revision in `migrations/versions`."""

from pathlib import Path
from typing import Any

import sqlalchemy as sa

from ..model.text import Eternity2Error

REVISION = "1"
_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")

metadata = sa.MetaData()
searches = sa.Table(  # one row
    "search",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("definition", sa.Text, nullable=False),  # JSON: the puzzle, its clues and the order
    sa.Column("nodes", sa.Text, nullable=False),  # in decimal, since a count may pass 64 bits
    sa.Column("unlisted", sa.Text, nullable=False),  # solutions that were counted and not kept
    sa.Column("jobs_done", sa.BigInteger, nullable=False),
    sa.Column("jobs_uncounted", sa.BigInteger, nullable=False),  # finished by stock clients, which count no nodes
    sa.Column("deepest", sa.Text, nullable=False),
)
jobs = sa.Table(  # only what is left to do: a finished branch collapses into the totals
    "job",
    metadata,
    sa.Column("id", _ID, primary_key=True),  # never used twice, which is what makes results idempotent
    sa.Column("stem", sa.Text, nullable=False),
    sa.Column("tail", sa.Text, nullable=False),  # the trail past the floor
    sa.Column("floor", sa.Integer, nullable=False),
    sa.Column("share", sa.Double, nullable=False),  # of the tree, if siblings were all the same size
    sa.Column("holder", sa.Text),
    sa.Column("expires", sa.Double, nullable=False),  # Unix time; the job is free from then on
    sa.Index("job_by_floor", "floor", "id"),
    sa.Index("job_by_stem", "stem", postgresql_using="hash"),
    sqlite_autoincrement=True,
)
solutions = sa.Table(
    "solution",
    metadata,
    sa.Column("id", _ID, primary_key=True),
    sa.Column("digest", sa.String(64), nullable=False, unique=True),
    sa.Column("trail", sa.Text, nullable=False),
    sa.Column("found_at", sa.Double, nullable=False),
    sa.Column("finder", sa.Text, nullable=False),
)


def connect(database: str | Path | None) -> sa.Engine:
    """A SQLite file, a database URL, or None for memory. Its schema is brought up to date."""
    location = str(database)
    if "://" in location:
        url = sa.make_url(location)
        url = url.set(drivername="postgresql+psycopg") if url.drivername in ("postgres", "postgresql") else url
    else:
        url = sa.URL.create("sqlite", database=None if database is None else location)
    if url.get_backend_name() != "sqlite":
        engine = sa.create_engine(url, pool_pre_ping=True)
    else:
        options = {"check_same_thread": False, "timeout": 30, "isolation_level": None}
        engine = sa.create_engine(url, poolclass=sa.StaticPool, connect_args=options)
        sa.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN IMMEDIATE"))
    with engine.begin() as connection:
        _migrate(connection, fresh_in_memory=database is None)
    if engine.dialect.name == "sqlite":  # only now, when the file is known to be ours
        with engine.connect() as connection:
            raw: Any = connection.connection.driver_connection
            raw.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
    return engine


def _migrate(connection: sa.Connection, fresh_in_memory: bool) -> None:
    if fresh_in_memory:
        metadata.create_all(connection)
        return
    tables = sa.inspect(connection).get_table_names()
    if tables and "eternity2_version" not in tables:
        raise Eternity2Error("jobs.foreign_database")
    if tables and connection.scalar(sa.text("SELECT version_num FROM eternity2_version")) == REVISION:
        return
    from alembic import command, config, util

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    try:
        command.upgrade(settings, REVISION)
    except util.CommandError as error:
        raise Eternity2Error("jobs.newer_database") from error
