#include "nets/lang/mapping.h"

#include "nets/lang/formula.h"
#include "nets/lang/spelling.h"

/* Reads `field =`, and returns the name. */
static char *read_target(Lexer *lexer)
{
    g_autofree char *name = lexer_take_name(lexer, "the name of a field");

    if (!name)
        return NULL;
    if (!lexer_accept(lexer, "=")) {
        lexer_expected(lexer, "'=' and the field's value");
        return NULL;
    }
    return g_steal_pointer(&name);
}

/* What the names in an expression mean is not known yet, so it is only stepped over. */
static bool check_assignments(Lexer *lexer)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    List list = lexer_list(lexer);

    while (lexer_list_next(lexer, &list)) {
        Lexer start = *lexer;
        char *name = read_target(lexer);
        if (!name)
            return false;
        if (!g_hash_table_add(seen, name))
            return lexer_fail(&start, "field '%s' already has a value", name);
        if (list.n > TRUCE_MAX_FIELDS)
            return lexer_fail(&start, "there are more fields than the limit of %d",
                              TRUCE_MAX_FIELDS);
        if (!lexer_skip_item(lexer, "a value"))
            return false;
    }
    return lexer_expect_end(lexer, NULL);
}

MapLine *map_line_parse(const char *from, Location from_where, Location value, size_t length,
                        GError **error)
{
    Lexer lexer = lexer_start(value, length, error);

    if (!lexer_check_statement(&lexer))
        return NULL;

    g_autofree char *to = lexer_take_name(&lexer, "the name of a message");
    if (!to || !check_assignments(&lexer))
        return NULL;

    MapLine *line = g_new(MapLine, 1);
    *line = (MapLine){g_strdup(from), g_steal_pointer(&to), from_where, value, length};
    return line;
}

void map_line_free(MapLine *line)
{
    g_free(line->from);
    g_free(line->to);
    g_free(line);
}

static void add_members(Constants *constants, const truce_signature *signature)
{
    for (unsigned f = 0; f < signature->n_fields; f++) {
        const truce_type *type = signature->fields[f].type;
        for (int64_t i = 0; type->kind == TRUCE_NAME && i <= type->high; i++)
            constants_add(constants, truce_value_text(type->members[i], NULL), type->members[i]);
    }
}

static char *list_fields(const truce_signature *signature)
{
    GString *out = g_string_new(NULL);

    g_string_printf(out, "%s has %s", signature->name, signature->n_fields ? "" : "no fields");
    for (unsigned f = 0; f < signature->n_fields; f++)
        g_string_append_printf(out, "%s%s", f ? ", " : "", signature->fields[f].name);
    return g_string_free(out, FALSE);
}

static bool compile_assignment(Lexer *lexer, const Scope *scope, const truce_signature *to,
                               Expr **fields)
{
    Location where = lexer_where(lexer);
    g_autofree char *name = read_target(lexer);
    int field = fields_find(to->fields, to->n_fields, name);

    if (field < 0) {
        g_autofree char *advice = list_fields(to);
        Spelling spelling = {.word = name};
        for (unsigned f = 0; f < to->n_fields; f++)
            spelling_offer(&spelling, to->fields[f].name);
        return spelling_error(lexer->error, where, &spelling, advice, "unknown field '%s'", name);
    }
    return (fields[field] = formula_compile_field(lexer, scope, &to->fields[field]));
}

bool map_line_compile(const MapLine *line, const truce_signature *from, const truce_signature *to,
                      Expr *fields[TRUCE_MAX_FIELDS], GError **error)
{
    g_auto(Constants) constants;
    g_autofree char *advice = list_fields(from);
    Scope scope = {&constants, from->fields, from->n_fields, "unknown field", advice};
    Lexer lexer = lexer_start(line->to_where, line->length, error);

    constants_init(&constants);
    add_members(&constants, from);
    add_members(&constants, to);
    lexer_next(&lexer);

    List list = lexer_list(&lexer);
    while (lexer_list_next(&lexer, &list))
        if (!compile_assignment(&lexer, &scope, to, fields))
            return false;
    return !list.failed;
}
