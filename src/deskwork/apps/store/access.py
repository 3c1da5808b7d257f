"""Who may do what. All staff may read, and each change belongs to some departments."""

from deskwork.apps import people
from deskwork.apps.hr.access import require_staff
from deskwork.world import Context, ToolError


def require_department(ctx: Context, action: str, *departments: str) -> None:
    require_staff(ctx)
    own = people.by_email(ctx, ctx.user).department
    if own not in departments:
        raise ToolError(
            f"Only {' or '.join(departments)} staff may {action}, and you are in {own}. Ask them."
        )
