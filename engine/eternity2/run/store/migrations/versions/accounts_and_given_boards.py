"""Version 3 of the store: trust by account, leases for Firmy's solvers, and a hunt's origins and yields."""

import json
import time
from typing import Any

import sqlalchemy as sa
from alembic import op

from eternity2.model.records import published_boards
from eternity2.run.store.codes import digest, encode

revision = "3"
down_revision = "2"
_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    search = _run("SELECT * FROM search").first()
    _add_tables_and_columns()
    _move_firmy_leases()
    _give_accounts()
    for table, column in (("job", "yielded"), ("contributor", "vetted"), ("contributor", "liar")):
        op.execute(f"ALTER TABLE {table} DROP COLUMN {column}")
    if search and search.seal == _seal(search, search.totals.rstrip()):  # a damaged row must stay so
        totals = json.loads(search.totals)
        if "order" in json.loads(search.definition):
            _doubt_guests(totals)
        else:
            _upgrade_hunt(totals)
            _start_yields(totals)
        text = json.dumps(totals)
        _run("UPDATE search SET totals = :totals, seal = :seal", totals=text, seal=_seal(search, text))


def _run(statement: str, **values: Any) -> sa.CursorResult[Any]:
    return op.get_bind().execute(sa.text(statement), values)


def _seal(search: Any, totals: str) -> str:
    return digest(digest(search.definition), str(search.nodes), totals)


def _add_tables_and_columns() -> None:
    op.add_column("receipt", sa.Column("account", sa.Text, nullable=False, server_default=""))
    for name in ("checker_account", "witness", "witness_account", "checked_to"):
        op.add_column("receipt", sa.Column(name, sa.Text))
    op.drop_index("receipt_by_worker", "receipt")
    op.create_index("receipt_by_account", "receipt", ["account", "id"])
    op.add_column("attempt", sa.Column("leased_at", sa.Double, nullable=False, server_default="0"))
    op.add_column("board", sa.Column("given", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("attempt", sa.Column("seconds", sa.Double, nullable=False, server_default="0"))
    op.add_column("attempt", sa.Column("nodes_per_depth", sa.Text, nullable=False, server_default="[]"))
    op.add_column("board", sa.Column("nodes", sa.BigInteger))
    op.add_column("board", sa.Column("version", sa.Text))
    op.create_table(
        "account",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("confirmed_nodes", sa.BigInteger, nullable=False),
        sa.Column("liar", sa.Text),
    )
    op.create_table(
        "firmy_lease",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("stem", sa.Text, nullable=False),
        sa.Column("solver", sa.Text, nullable=False),
        sa.Column("has_solutions", sa.Boolean, nullable=False),
        sa.Column("reported", sa.Boolean, nullable=False),
    )
    op.create_index("firmy_lease_by_solver", "firmy_lease", ["solver"])


def _move_firmy_leases() -> None:
    """Version 2 does not say which kind of puller holds a job, so each whole job that is held gets such a lease."""
    _run(
        "INSERT INTO firmy_lease (stem, solver, has_solutions, reported)"
        " SELECT stem, coalesce(holder, ''), yielded, holder IS NULL FROM job"
        " WHERE yielded OR (holder IS NOT NULL AND tail = '')"
    )


def _give_accounts() -> None:
    """Version 2 knows only names. That of a guest begins with its invitation's, which may be revoked since."""
    invitations = sorted(_run("SELECT name FROM invitation").scalars(), key=len)

    def account_of(name: str) -> str:
        known = next((invitation for invitation in invitations if name.startswith(f"{invitation}: ")), None)
        return f"guest:{known or name.partition(': ')[0]}" if ": " in name else f"owner:{name}"

    for name_column, account_column in (("worker", "account"), ("checker", "checker_account")):
        for name in filter(None, _run(f"SELECT DISTINCT {name_column} FROM receipt").scalars().all()):
            update = f"UPDATE receipt SET {account_column} = :account WHERE {name_column} = :name"
            _run(update, account=account_of(name), name=name)
    barred = {account_of(name): name for name in _run("SELECT name FROM contributor WHERE liar").scalars()}
    for account, name in barred.items():
        _run(
            "INSERT INTO account (name, confirmed_nodes, liar) VALUES (:account, 0, :name)", account=account, name=name
        )


def _doubt_guests(totals: dict[str, Any]) -> None:
    """Whatever rests on the word of guests alone is owed a check by the owner."""
    by_a_guest = "state = 'passed' AND checker_account LIKE 'guest:%'"
    for claim in _run(f"SELECT claim FROM receipt WHERE {by_a_guest}").scalars().all():
        totals["jobs_checked"] -= 1
        totals["nodes_checked"] -= json.loads(claim)[0]
    unchecked = "state = 'trusted' AND account LIKE 'guest:%'"
    _run(
        "UPDATE receipt SET state = 'audit', checker = NULL, checker_account = NULL, expires = 0"
        f" WHERE ({by_a_guest}) OR ({unchecked})"
    )
    totals["checks"] = _run("SELECT count(*) FROM receipt WHERE state NOT IN ('trusted', 'passed')").scalar_one()


def _upgrade_hunt(totals: dict[str, Any]) -> None:
    """A published board that no attempt found was given. Version 2 kept the one of `--from` out of the pool."""
    in_hand = _run("SELECT count(*) FROM attempt").scalar_one()
    totals |= {"save_from": 0, "attempts_done": totals["attempts"] - in_hand}
    for board in published_boards():
        cells = encode(board.cells)
        _run("UPDATE board SET given = :yes WHERE digest = :digest AND seed IS NULL", yes=True, digest=digest(cells))
        is_stored = _run("SELECT id FROM board WHERE digest = :digest", digest=digest(cells)).first()
        if cells == encode(totals["cells"]) and not is_stored:
            _run(
                "INSERT INTO board (digest, cells, score, seconds, found_at, finder, given)"
                " VALUES (:digest, :cells, :score, 0, :now, '', :yes)",
                digest=digest(cells),
                cells=cells,
                score=board.score,
                now=time.time(),
                yes=True,
            )
            totals["boards"] += 1


def _start_yields(totals: dict[str, Any]) -> None:
    """Version 2 counted no families, so yields start here. Its pool says where the best board came from."""
    best = _run(
        "SELECT seed, toml, given FROM board LEFT JOIN strategy ON strategy.digest = board.strategy"
        " WHERE board.digest = :digest",
        digest=digest(encode(totals["cells"])),
    ).first()
    origin: dict[str, Any] = {}
    if best:
        seed = None if best.seed is None else int(best.seed)
        origin = {"seed": seed, "strategy": best.toml, "given": bool(best.given), "kept": _kept_cells()}
    totals |= {"origin": origin, "starvation": None}
    totals |= {"families": [], "counted_nodes": 0, "core_seconds": 0, "nodes_per_depth": []}


def _kept_cells() -> list[int]:
    definition = json.loads(_run("SELECT definition FROM search").scalar_one())
    clues = {cell for cell, _, _ in definition["clues"]}
    return [cell for cell, code in enumerate(definition["kept"]) if code >= 0 and cell not in clues]
