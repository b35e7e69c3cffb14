#include "nets/lang/resource.h"

#include <string.h>

#include "nets/lang/spelling.h"
#include "nets/lang/typing.h"

static bool check_room(const Lexer *lexer, const List *list)
{
    return list->n <= NET_MAX_RESOURCE_FIELDS ||
           lexer_fail(lexer, "the resource has more fields than the limit of %d",
                      NET_MAX_RESOURCE_FIELDS);
}

static bool check_kind(Draft *draft, const Lexer *start, unsigned i, truce_kind kind)
{
    if (draft->resource_kinds[i] == TRUCE_ANY)
        draft->resource_kinds[i] = kind;
    return typing_check_kind(kind, draft->resource_kinds[i],
                             "to match the net's other resources, this field", lexer_where(start),
                             start->error);
}

static bool check_size(Draft *draft, const Lexer *start, unsigned n)
{
    Location first = draft->first_resource;

    if (!first.source) {
        draft->net->n_resource_fields = n;
        draft->first_resource = lexer_where(start);
        return true;
    }
    return n == draft->net->n_resource_fields ||
           lexer_fail(start,
                      "this resource has %u field%s, but the one at %s:%u has %u; all resources of "
                      "a net have the same fields, with '_' for every value of one",
                      n, n == 1 ? "" : "s", first.source->path, location_line(first),
                      draft->net->n_resource_fields);
}

static bool read_field(Draft *draft, Lexer *lexer, const truce_field *fields, unsigned n_fields,
                       Access *access, unsigned i)
{
    Lexer start = *lexer;
    int field = draft_read_field_name(lexer, fields, n_fields, "a field or '_'",
                                      "a resource is named by fields of this statement, and '_'");

    if (field < 0)
        return false;
    if (memchr(access->fields, field, i))
        return lexer_fail(&start, "'%s' is already in this resource", fields[field].name);
    if (fields[field].type->is_json)
        return lexer_fail(&start, "'%s' is json, which cannot name a resource", fields[field].name);
    access->fields[i] = (uint8_t)field;
    return check_kind(draft, &start, i, fields[field].type->kind);
}

bool resource_read(Draft *draft, Lexer *lexer, const truce_field *fields, unsigned n_fields,
                   Mode mode, Access *access)
{
    lexer_next(lexer);
    Lexer start = *lexer;
    List list = lexer_list(lexer);

    access->mode = mode;
    memset(access->fields, NET_EVERY, sizeof access->fields);
    while (lexer_list_next(lexer, &list))
        if (!check_room(lexer, &list) ||
            !(lexer_accept(lexer, "_") ||
              read_field(draft, lexer, fields, n_fields, access, list.n - 1)))
            return false;
    if (list.failed)
        return false;
    if (!list.n)
        return lexer_fail(&start,
                          "expected a resource: fields in parentheses, or (_) for every one");
    if (list.n > 1 || access->fields[0] != NET_EVERY)
        return check_size(draft, &start, list.n);
    /* A lone `_` fits resources of any size, and leaves it to another list to say which. */
    draft->net->n_resource_fields = MAX(draft->net->n_resource_fields, 1);
    return true;
}

static bool read_spare_values(Draft *draft, Lexer *lexer, truce_value *values)
{
    Scope scope = draft_scope(draft);
    Lexer start = *lexer;
    List list = lexer_list(lexer);

    while (lexer_list_next(lexer, &list)) {
        Lexer item = *lexer;
        if (!check_room(lexer, &list))
            return false;
        if (lexer_is(lexer, "_"))
            return lexer_fail(lexer, "the spare is one resource, so each field needs a value");

        g_autoptr(Expr) expr = formula_compile(lexer, &scope, NULL, NULL);
        if (!expr || !check_kind(draft, &item, list.n - 1, expr->ops[0].constant.kind))
            return false;
        values[list.n - 1] = value_ref(expr->ops[0].constant);
    }
    if (list.failed)
        return false;
    if (!list.n)
        return lexer_fail(&start, "expected a resource: the values of its fields, in parentheses");
    return check_size(draft, &start, list.n);
}

bool resource_read_spare(Draft *draft, Lexer *lexer)
{
    truce_value values[NET_MAX_RESOURCE_FIELDS] = {0};
    Net *net = draft->net;

    if (net->spare)
        return lexer_fail(lexer, "the net already has a spare resource");
    if (!read_spare_values(draft, lexer, values)) {
        tuple_unref(values, G_N_ELEMENTS(values));
        return false;
    }
    net->spare = draft_keep(draft, values, net->n_resource_fields, sizeof *values);
    return lexer_expect_end(lexer, NULL);
}
