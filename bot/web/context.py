"""What every view needs: the desk, the member, and the request's fields."""

import re
import time
from dataclasses import dataclass

from flask import Response, abort, current_app, flash, request, url_for
from flask import redirect as flask_redirect
from flask_login import UserMixin, current_user
from werkzeug.wrappers import Response as BaseResponse

from bot.desk import Desk
from bot.errors import EXPECTED, Conflict, NotFound, UserError
from storage.errors import StoreError
from storage.members import Member

Reply = BaseResponse | str | tuple[str, int]
"""What a view returns."""

_PROBLEMS_SECONDS = 3


@dataclass
class Login(UserMixin):  # type: ignore[misc]
    """A member in one browser. Flask-Login keeps `id`, the session's token, in the cookie."""

    id: str
    member: Member


def desk() -> Desk:
    found: Desk = current_app.extensions["desk"]
    return found


def member() -> Member:
    found: Member = current_user.member
    return found


def actor() -> str:
    return member().name


def require_admin() -> None:
    if member().role != "admin":
        abort(403, "Only an admin can do that.")


def from_script() -> bool:
    """Whether the page's script made the request, and will show a refusal where the member is typing."""
    return "X-Desk" in request.headers


def field(name: str) -> str:
    return request.form.get(name, "")


def number(name: str) -> int | None:
    """A whole number from the form or the address, or None where there is none."""
    typed = request.values.get(name, "")
    return int(typed) if re.fullmatch("[0-9]{1,9}", typed) else None


def required_number(name: str) -> int:
    found = number(name)
    if found is None:
        raise UserError(f"The form came without its {name}. Load the page again.")
    return found


def status_of(error: Exception) -> int:
    kinds = ((Conflict, 409), (NotFound, 404), (StoreError, 503))
    return next((status for kind, status in kinds if isinstance(error, kind)), 422)


def go(endpoint: str, message: str = "", **values: object) -> BaseResponse:
    """Send the browser on after a change, with a line that says what happened."""
    if message:
        flash(message)
    return flask_redirect(url_for(endpoint, **values), 303)  # type: ignore[arg-type]


def unchanged(stamp: str) -> BaseResponse | None:
    """The short answer to a page that asks whether it is still up to date."""
    return Response(status=204) if request.headers.get("X-Stamp") == stamp else None


def problems(*, fresh: bool = False) -> list[str]:
    """What has stopped. Every open page asks every few seconds, so the answer is kept for a moment."""
    from bot import health

    asked_at, found = current_app.extensions.get("problems", (None, []))
    if fresh or asked_at is None or time.monotonic() - asked_at > _PROBLEMS_SECONDS:
        try:
            found = health.problems(desk())
        except EXPECTED as error:
            found = [str(error)]
        current_app.extensions["problems"] = time.monotonic(), found
    return list(found)
