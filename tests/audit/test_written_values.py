import deskwork
from deskwork.audit.subject import Subject
from deskwork.audit.written import written_values


def test_a_value_is_spoilt_from_the_step_that_wrote_it():
    subject = Subject(deskwork.list_tasks("errands/cheapest-basket/0/en")[0])
    cancelled = {each.column: each for each in written_values(subject) if each.edit.is_gone}
    key = cancelled["promo_code"].edit.row["id"]

    def history(column, value):
        changes = cancelled[column].set_to(value).changes
        return [c.row[column] for c in changes if c.table == "shop_orders" and c.row["id"] == key]

    assert history("promo_code", "OTHER") == ["OTHER", "OTHER"]
    assert history("is_cancelled", 2) == [False, 2]
