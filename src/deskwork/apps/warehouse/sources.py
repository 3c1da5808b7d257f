"""The tables that the warehouse shows. All staff can read them, so nothing confidential belongs here."""

from deskwork.apps import crm, helpdesk, hr, lms, people, store
from deskwork.apps.warehouse.source import Source

_STAFF = ("email", "name", "title", "department", "office", "manager")

_SOURCES = (
    Source(
        people.directory, "Staff, with leavers.", name="staff", only=_STAFF, where="department IS NOT NULL"
    ),
    Source(people.departments, "Departments and their heads.", name="departments"),
    Source(people.offices, "The company's offices.", name="offices"),
    Source(hr.employees, "When staff were hired.", name="staff_hires", only=("email", "hired_on")),
    Source(store.categories, "The online store's product categories."),
    Source(store.suppliers, "Who supplies the store."),
    Source(store.products, "Products, with today's price, cost and stock."),
    Source(store.price_changes, "Every change of a product's price."),
    Source(store.purchase_orders, "Orders to suppliers.", without=("items",)),
    Source(store.purchase_lines, "The products on each purchase order.", without=("number",)),
    Source(store.receipts, "Deliveries from suppliers."),
    Source(store.batches, "Each delivery of each product."),
    Source(store.adjustments, "Corrections of stock."),
    Source(store.movements, "All that came into or left stock, by batch.", without=("number",)),
    Source(store.customers, "The store's customers."),
    Source(store.coupons, "Coupons and their rules."),
    Source(store.orders, "Customers' orders, with the cancelled ones.", without=("items",)),
    Source(
        store.order_lines, "The products in each order, at that day's price and cost.", without=("number",)
    ),
    Source(store.shipments, "The parcel of each shipped order."),
    Source(store.refunds, "Money sent back, also for cancelled orders."),
    Source(store.reviews, "Product reviews, published or not."),
    Source(helpdesk.queues, "The support queues."),
    Source(helpdesk.sla_policies, "The hours allowed for a ticket of each priority."),
    Source(helpdesk.tickets, "Support tickets."),
    Source(helpdesk.messages, "All that was written on a ticket after its first message."),
    Source(helpdesk.escalations, "Tickets passed up to a colleague."),
    Source(helpdesk.ratings, "Customers' ratings of solved tickets."),
    Source(crm.accounts, "Business customers. One with `merged_into` was a duplicate."),
    Source(crm.contacts, "People at business customers. One with `merged_into` was a duplicate."),
    Source(crm.leads, "Possible business customers."),
    Source(crm.deals, "Deals with business customers, open, won and lost."),
    Source(crm.stage_changes, "Each stage that a deal has entered."),
    Source(crm.activities, "Calls, meetings, mails, notes and follow-ups in sales."),
    Source(crm.invoices, "Invoices to business customers, with the void ones."),
    Source(crm.payments, "Payments of invoices, with the reversed ones."),
    # Students and their work are for a course's teacher and HR alone.
    Source(lms.courses, "The academy's courses."),
    Source(lms.modules, "The titles of each course's modules.", only=("id", "course_id", "title")),
)

SOURCES = {source.name or source.table.name: source for source in _SOURCES}
