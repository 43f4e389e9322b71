"""An ended game keeps copies of its players' characters."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("characters", sa.Column("copy_of", sa.BigInteger()))
