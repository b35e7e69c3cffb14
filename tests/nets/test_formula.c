/* Expressions, and the `map` lines that are made of them. */
#include "nets/lang/formula.h"
#include "nets/lang/mapping.h"
#include "tests/mistake.h"

static const truce_field variables[] = {
    {"n", &type_int},
    {"least", &type_int},
    {"s", &type_string},
    {"yes", &type_bool},
};

static Expr *compile(const char *text, GError **error)
{
    g_autoptr(Source) source = mistake_source("f", text);
    g_auto(Constants) constants;
    Scope scope = {&constants, variables, G_N_ELEMENTS(variables), "unknown name"};
    Lexer lexer = lexer_start((Location){source, 0}, source->length, error);

    constants_init(&constants);
    constants_add(&constants, "red", truce_name("red"));
    g_autoptr(Expr) expr =
        lexer_check_statement(&lexer) ? formula_compile(&lexer, &scope, NULL, NULL) : NULL;
    return expr && lexer_expect_end(&lexer, NULL) ? g_steal_pointer(&expr) : NULL;
}

static void assert_gives(const Expr *expr, const truce_value *values, const char *expected)
{
    g_autoptr(GString) out = g_string_new(NULL);
    truce_value result = VALUE_ANY;
    ExprStatus status = expr_evaluate(expr, values, &result);

    if (status == EXPR_OK) {
        assert_int_equal(result.kind, expr->kind);
        value_print(out, result);
        value_unref(result);
    }
    assert_string_equal(status == EXPR_OK ? out->str : expr_status_text(status), expected);
}

static void assert_value(const char *text, const char *expected)
{
    truce_value values[] = {truce_int(7), truce_int(INT64_MIN), truce_text("12", 2),
                            truce_bool(true)};
    g_autoptr(GError) error = NULL;
    g_autoptr(Expr) expr = compile(text, &error);

    assert_string_equal(error ? error->message : "", "");
    assert_gives(expr, values, expected);
    tuple_unref(values, G_N_ELEMENTS(values));
}

static void operators_bind_as_documented(void **state G_GNUC_UNUSED)
{
    assert_value("1 + n * 2 - 3", "12");
    assert_value("n - 2 - 1", "4");
    assert_value("-(n + 1) * 2", "-16");
    assert_value("-n / 2 ++ \",\" ++ -n % 2", "\"-3,-1\"");
    assert_value("\"k\" ++ n + 1 ++ yes ++ red", "\"k8truered\"");
    assert_value("1 ++ 2 == s", "true");
    assert_value("int(s) + int(\"-2\") + int(n)", "17");
    assert_value("not n < 3 and not not yes", "true");
    assert_value("yes or yes and false", "true");
    assert_value("s < \"2\" and s >= \"12\" and n <= 7 and n > 6 and n != 8", "true");
    assert_value("\"\\u00e9\\\"\\\\#\"", "\"é\\\"\\\\#\"");
}

static void arithmetic_is_checked(void **state G_GNUC_UNUSED)
{
    const char *overflow = expr_status_text(EXPR_OVERFLOW);

    assert_value("least == -9223372036854775808", "true");
    assert_value("least - 1", overflow);
    assert_value("-least", overflow);
    assert_value("least * n", overflow);
    assert_value("least / -1", overflow);
    assert_value("least % -1", "0");
    assert_value("9223372036854775807 + n", overflow);
    assert_value("int(s ++ \"000000000000000000\")", overflow);
    assert_value("s ++ 1 / (n - 7)", expr_status_text(EXPR_DIVISION_BY_ZERO));
    assert_value("int(s ++ \"x\")", expr_status_text(EXPR_NOT_A_NUMBER));
    assert_value("int(\" \" ++ s)", expr_status_text(EXPR_NOT_A_NUMBER));
}

static void a_joined_string_has_a_limit(void **state G_GNUC_UNUSED)
{
    g_autofree char *filler = g_strnfill(EXPR_MAX_TEXT - 2, 'a');
    g_autofree char *fits = g_strdup_printf("\"%s\" ++ s == s", filler);
    g_autofree char *too_long = g_strdup_printf("\"%s\" ++ s ++ n", filler);

    assert_value(fits, "false");
    assert_value(too_long, expr_status_text(EXPR_TOO_LONG));
}

static void and_and_or_stop_early(void **state G_GNUC_UNUSED)
{
    assert_value("n == 7 or 1 / (n - 7) == 0", "true");
    assert_value("(n != 7 and 1 / (n - 7) == 0) or s == \"12\"", "true");
    assert_value("false and 1 / 0 == 0", "false");
    assert_value("true and n == 8", "false");
    assert_value("false or n == 7 and true", "true");
}

static void constants_are_folded(void **state G_GNUC_UNUSED)
{
    g_autoptr(Expr) whole = compile("int(1 ++ 2 * 3) > 4 and not false or n == 1", NULL);
    g_autoptr(Expr) part = compile("(2 + 3) * 4 + least", NULL);

    assert_int_equal(whole->n_ops, 1);
    assert_int_equal(whole->reads, 0);
    assert_gives(whole, NULL, "true");
    assert_int_equal(part->n_ops, 3);
    assert_int_equal(part->reads, 1 << 1);
}

static void the_deepest_expression_fits_the_stack(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;

    mistake_repeat(text, "n + (", EXPR_MAX_DEPTH / 2 - 1);
    g_string_append(text, "n + n");
    mistake_repeat(text, ")", EXPR_MAX_DEPTH / 2 - 1);
    assert_value(text->str, "231");
    g_string_append_c(g_string_prepend_c(text, '('), ')');
    assert_null(compile(text->str, &error));
    assert_contains(error->message, "nests deeper than the limit of 64");
}

static void mistakes_are_pointed_at(void **state G_GNUC_UNUSED)
{
    static const Mistake mistakes[] = {
        {"n + ‸s", "'+' needs an integer, but this is a string; int(TEXT)"},
        {"s ‸+ s", "joined with '++'"},
        {"‸n and yes", "'and' needs a truth value"},
        {"false and ‸n", "'and' needs a truth value"},
        {"not ‸n", "'not' needs a truth value"},
        {"-‸yes", "'-' needs an integer"},
        {"‸int(yes)", "int() needs a string"},
        {"n ‸== s", "cannot compare an integer with a string"},
        {"red ‸< red", "is for integers and strings"},
        {"0 < n ‸< 9", "do not chain"},
        {"n ‸= 1", "write '=='"},
        {"yes ‸&& yes", "write 'and'"},
        {"‸!yes", "write 'not'"},
        {"1 + ‸laest", "unknown name 'laest'; did you mean 'least'?"},
        {"1 +‸", "expected a value, found the end of the line"},
        {"1 + ‸_", "expected a value, found '_'"},
        {"n + 1 ‸/ 0", "division by zero"},
        {"‸int(\"x\")", "not a whole number"},
        {"‸9223372036854775808", "does not fit in 64 bits"},
        {"‸1.5", "neither a whole decimal number"},
        {"‸0x10", "neither a whole decimal number"},
        {"‸\"open", "no closing quote"},
        {"\"a‸\\q\"", "unknown escape"},
        {"\"‸\\ud800\"", "unknown escape"},
        {"‸'a'", "straight double quotes"},
        {"n ‸@", "unexpected character '@'"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(compile(mistakes[i].text, &error));
        mistake_check(&mistakes[i], "f", error);
    }
}

/* Maps Poke to Set. */
static bool compile_map(const char *text, Expr *fields[TRUCE_MAX_FIELDS], GError **error)
{
    const truce_value members[] = {truce_name("shared"), truce_name("exclusive")};
    const truce_type mode = {TRUCE_NAME, "Mode", 0, 1, members};
    const truce_type coord = {TRUCE_INT, "Coord", 0, 3};
    const truce_field poke[] = {{"cell", &type_int}, {"key", &type_string}, {"old", &type_json}};
    const truce_field set[] = {{"x", &coord},
                               {"y", &type_int},
                               {"mode", &mode},
                               {"rec", &type_json},
                               {"note", &type_string}};
    g_autoptr(Source) source = mistake_source("f", text);
    Location start = {source, 0};
    MapLine *line = map_line_parse("Poke", start, start, source->length, error);

    if (!line)
        return false;
    assert_string_equal(line->to, "Set");
    bool good = map_line_compile(line, &(truce_signature){"Poke", TRUCE_ACTION, 0, 3, poke},
                                 &(truce_signature){"Set", TRUCE_ACTION, 0, 5, set}, fields, error);
    map_line_free(line);
    return good;
}

static void a_map_line_sets_the_fields_that_it_names(void **state G_GNUC_UNUSED)
{
    Expr *fields[TRUCE_MAX_FIELDS] = {0};
    truce_value args[] = {truce_int(14), VALUE_ANY};

    assert_true(compile_map("Set", fields, NULL) && compile_map("Set()", fields, NULL));
    assert_null(fields[0]);
    assert_true(compile_map("Set(mode = exclusive, x = (cell) % 4)", fields, NULL));
    assert_gives(fields[0], args, "2");
    assert_null(fields[1]);
    assert_gives(fields[2], args, "exclusive");
    expr_free(fields[0]);
    expr_free(fields[2]);
    assert_true(compile_map("Set(rec = old)", fields, NULL));
    assert_int_equal(fields[3]->reads, 1U << 2);
    expr_free(fields[3]);
}

static void wrong_map_lines_are_pointed_at(void **state G_GNUC_UNUSED)
{
    static const Mistake mistakes[] = {
        {"‸(x = 1)", "expected the name of a message"},
        {"Set‸(x = 1", "never closed"},
        {"Set(cell‸)", "expected '=' and the field's value"},
        {"Set(x = ‸)", "expected a value"},
        {"Set(x = 1 ‸y = 2)", "expected ',' or ')'"},
        {"Set(x = 1, ‸x = 2)", "already has a value"},
        {"Set(a=1,b=1,c=1,d=1,e=1,f=1,g=1,h=1,i=1,j=1,k=1,l=1,m=1,n=1,o=1,p=1,‸q=1)",
         "more fields than the limit of 16"},
        {"Set(x = 1) ‸more", "expected the end"},
        {"Set(x = 1, ‸mood = shared)", "unknown field 'mood'; Set has x, y, mode"},
        {"Set(x = ‸cel)", "unknown field 'cel'; did you mean 'cell'?"},
        {"Set(x = ‸y)", "Poke has cell, key"},
        {"Set(x = ‸key)", "field 'x' needs an integer"},
        {"Set(rec = ‸key)", "field 'rec' is json"},
        {"Set(rec = ‸old ++ 1)", "only the bare name"},
        {"Set(note = ‸old)", "'old' is json"},
        {"Set(x = ‸4)", "4 is outside the type of field 'x', Coord = 0..3"},
        {"Set(mode = ‸\"shared\")", "a member has no quotes"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autoptr(GError) error = NULL;
        Expr *fields[TRUCE_MAX_FIELDS] = {0};
        assert_false(compile_map(mistakes[i].text, fields, &error));
        mistake_check(&mistakes[i], "f", error);
        expr_free(fields[0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_documented),
        cmocka_unit_test(arithmetic_is_checked),
        cmocka_unit_test(a_joined_string_has_a_limit),
        cmocka_unit_test(and_and_or_stop_early),
        cmocka_unit_test(constants_are_folded),
        cmocka_unit_test(the_deepest_expression_fits_the_stack),
        cmocka_unit_test(mistakes_are_pointed_at),
        cmocka_unit_test(a_map_line_sets_the_fields_that_it_names),
        cmocka_unit_test(wrong_map_lines_are_pointed_at),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
