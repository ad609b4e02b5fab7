"""--next: a transaction is an order and its customer's next one, and a rule leads from the first to the second."""

from dataclasses import replace

from sqlminer.engines.workspace import Workspace
from sqlminer.mining.task import Task
from sqlminer.model.errors import SqlminerError
from sqlminer.model.sides import Names, Side, Sides
from sqlminer.model.source import Source
from sqlminer.model.text import counted


def paired(work: Workspace, source: Source, customer: str, time: str) -> tuple[Source, list[str]]:
    """The rows of each pair of orders, and notes on the orders that are in none."""
    [column] = [column for column in work.engine.columns(work.whole(source.sql)) if column.name == time]
    work.build("orders", "mine/next/orders", source=source, customer=customer, time=column)
    [(shared, unsorted, no_customer, no_time)] = work.ask("mine/next/faults")
    if shared:
        raise SqlminerError(
            f"Some transactions have several values in {customer}. If each customer's orders are numbered apart, "
            f"give --tid {customer} too."
        )
    if unsorted:
        raise SqlminerError(
            f"{time} is text that does not sort as times do. Convert it to a date or a number with --query."
        )
    pairs = work.render("query/all", table=work.build("order_pairs", "mine/next/order_pairs", source=source))
    work.drop("orders")
    if not work.ask("query/ordered", query=pairs, order=None, limit=1):
        raise SqlminerError(
            f"No customer in {customer} has two orders with a time. Check --customer, --time and --tid."
        )
    left_out = (no_customer, customer), (no_time, time)
    notes = [f"Left out {counted(orders, 'order')} with no {name}." for orders, name in left_out if orders]
    return Source(pairs, ["pair"], "item", source.by and "segment", by_ignores=source.by_ignores, later=True), notes


def on_pairs(work: Workspace, task: Task, pairs: Source) -> Task:
    """The task of mining the `pairs`, in which an item is another in each of the two orders."""
    work.build("plain_items", "mine/next/plain_items", source=task.source, exclude=task.excluded)
    rows = work.render("query/all", table=work.build("order_pairs", "mine/next/numbered", source=pairs))
    source = Source(rows, pairs.tid, pairs.item, pairs.by, ignores=["number"])
    sides = Sides(_within("*earlier", task.sides.lhs), _within("*later", task.sides.rhs))
    return replace(task, source=source, excluded=(), sides=sides)


def _within(order: str, side: Side[Names]) -> Side[Names]:
    """See sql/mine/next/matches.sql."""
    return Side([(order, *names) for names in side.needs], [(order, *names) for names in side.only or [()]])
