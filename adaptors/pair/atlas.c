#include "adaptors/pair/atlas.h"

/* The same expression over the fields of the resource, or NULL if it reads any other field. */
static Expr *over_resource(const Expr *expr, const Access *access, unsigned n_fields)
{
    if (!expr)
        return NULL;

    g_autofree Op *ops = g_memdup2(expr->ops, expr->n_ops * sizeof *ops);
    for (unsigned i = 0; i < expr->n_ops; i++) {
        if (ops[i].code != OP_VARIABLE)
            continue;
        const uint8_t *position = memchr(access->fields, (int)ops[i].operand, n_fields);
        if (!position)
            return NULL;
        ops[i].operand = (unsigned)(position - access->fields);
    }
    return expr_new(expr->kind, ops, expr->n_ops);
}

static bool exprs_equal(const Expr *a, const Expr *b)
{
    if (!a || !b || a->n_ops != b->n_ops)
        return a == b;
    for (unsigned i = 0; i < a->n_ops; i++)
        if (a->ops[i].code != b->ops[i].code || a->ops[i].operand != b->ops[i].operand ||
            !value_equal(a->ops[i].constant, b->ops[i].constant))
            return false;
    return true;
}

static bool is_variable(const Expr *expr)
{
    return expr && expr->n_ops == 1 && expr->ops[0].code == OP_VARIABLE;
}

static void chart_clear(Chart *chart)
{
    for (unsigned i = 0; i < NET_MAX_RESOURCE_FIELDS; i++)
        expr_free(chart->fields[i]);
}

static void add_chart(Atlas *atlas, Chart chart)
{
    for (unsigned c = 0; c < atlas->n_charts; c++) {
        unsigned i = 0;
        while (i < NET_MAX_RESOURCE_FIELDS &&
               exprs_equal(chart.fields[i], atlas->charts[c].fields[i]))
            i++;
        if (i == NET_MAX_RESOURCE_FIELDS) {
            chart_clear(&chart);
            return;
        }
    }
    atlas->charts[atlas->n_charts++] = chart;
}

static Chart chart_of_access(const Net *client, const Net *server, const Crossing *crossing,
                             const Access *from, const Access *to)
{
    Chart chart = {.verbatim = client->n_resource_fields == server->n_resource_fields};

    for (unsigned i = 0; i < server->n_resource_fields; i++) {
        unsigned field = to->fields[i];
        if (field != NET_EVERY) {
            chart.fields[i] =
                over_resource(crossing->fields[field], from, client->n_resource_fields);
            chart.targets[i] = &crossing->to->signature->fields[field];
        }
        chart.verbatim = chart.verbatim && is_variable(chart.fields[i]) &&
                         chart.fields[i]->ops[0].operand == i &&
                         type_includes(chart.targets[i]->type,
                                       crossing->from->signature->fields[from->fields[i]].type);
    }
    return chart;
}

static unsigned count_known(const Chart *chart)
{
    unsigned n = 0;

    for (unsigned i = 0; i < NET_MAX_RESOURCE_FIELDS; i++)
        n += chart->fields[i] != NULL;
    return n;
}

/* Of the resources of the server's action, the one that the client's resource says most about. */
static Chart chart_of_action(const Net *client, const Net *server, const Crossing *crossing,
                             const Access *from)
{
    Chart best = chart_of_access(client, server, crossing, from, &crossing->to->accesses[0]);

    for (unsigned i = 1; i < crossing->to->n_accesses; i++) {
        Chart next = chart_of_access(client, server, crossing, from, &crossing->to->accesses[i]);
        bool better = count_known(&next) > count_known(&best);

        chart_clear(better ? &best : &next);
        best = better ? next : best;
    }
    return best;
}

/* With no action to go by, as between a lock client and a lock server, fields go by position. */
static Chart chart_by_position(const Net *client, const Net *server)
{
    Chart chart = {0};

    for (unsigned i = 0;
         client->n_resource_fields == server->n_resource_fields && i < server->n_resource_fields;
         i++) {
        const truce_field *from = net_resource_field(client, i);
        chart.targets[i] = net_resource_field(server, i);
        if (from && chart.targets[i] && from->type->kind == chart.targets[i]->type->kind)
            chart.fields[i] = expr_new_variable(i, from->type->kind);
    }
    return chart;
}

static bool crosses_resource(const Crossing *crossing)
{
    return crossing->to && crossing->from->n_transitions && crossing->from->mode != MODE_NONE &&
           crossing->to->mode != MODE_NONE;
}

Atlas *atlas_new(const Net *client, const Net *server, const Crossings *actions)
{
    Atlas *atlas = g_malloc0(sizeof *atlas + (actions->n * NET_MAX_ACCESSES + 1) * sizeof(Chart));
    Grain every_field = (1U << client->n_resource_fields) - 1;

    /* An action on many resources at once, such as a listing, does not show where one of them is.
     */
    for (int wide_too = 0; wide_too <= 1 && !atlas->n_charts; wide_too++)
        for (const Crossing *c = actions->of; c < actions->of + actions->n; c++)
            for (const Access *a = c->from->accesses;
                 crosses_resource(c) && a < c->from->accesses + c->from->n_accesses; a++)
                if (wide_too || a->mode == MODE_EXCLUSIVE ||
                    access_grain(a, client->n_resource_fields) == every_field)
                    add_chart(atlas, chart_of_action(client, server, c, a));
    if (!atlas->n_charts)
        add_chart(atlas, chart_by_position(client, server));
    return atlas;
}

void atlas_free(Atlas *atlas)
{
    for (unsigned c = 0; c < atlas->n_charts; c++)
        chart_clear(&atlas->charts[c]);
    g_free(atlas);
}

bool chart_apply(const Chart *chart, const Claim *hold, Claim *claim, Misfit *misfit)
{
    if (chart->verbatim) {
        *claim = claim_copy(hold);
        return true;
    }
    *claim = (Claim){.mode = hold->mode};
    for (unsigned i = 0; i < NET_MAX_RESOURCE_FIELDS; i++) {
        if (!chart->fields[i] || chart->fields[i]->reads & ~(uint64_t)claim_grain(hold))
            continue;
        if (!crossing_evaluate(chart->fields[i], chart->targets[i], hold->fields, &claim->fields[i],
                               misfit)) {
            claim_clear(claim);
            return false;
        }
    }
    return true;
}

Grain atlas_image(const Atlas *atlas, Grain client)
{
    Grain image = (1U << NET_MAX_RESOURCE_FIELDS) - 1;

    for (const Chart *chart = atlas->charts; chart < atlas->charts + atlas->n_charts; chart++)
        for (unsigned i = 0; i < NET_MAX_RESOURCE_FIELDS; i++)
            if (!chart->fields[i] || chart->fields[i]->reads & ~(uint64_t)client)
                image &= ~(1U << i);
    return image;
}

Grain atlas_preimage(const Atlas *atlas, Grain server)
{
    Grain preimage = 0;

    for (const Chart *chart = atlas->charts; chart < atlas->charts + atlas->n_charts; chart++)
        for (unsigned i = 0; i < NET_MAX_RESOURCE_FIELDS; i++)
            if (server >> i & 1 && chart->fields[i])
                preimage |= (Grain)chart->fields[i]->reads;
    return preimage;
}

bool atlas_keeps_apart(const Atlas *atlas, unsigned n_client_fields, Grain server)
{
    uint64_t copied = 0;

    for (unsigned i = 0; i < NET_MAX_RESOURCE_FIELDS; i++)
        if (server >> i & 1 && is_variable(atlas->charts[0].fields[i]))
            copied |= atlas->charts[0].fields[i]->reads;
    return atlas->n_charts == 1 && copied == (1U << n_client_fields) - 1;
}
