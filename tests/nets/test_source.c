#include <glib/gstdio.h>
#include <unistd.h>

#include "nets/lang/spelling.h"
#include "tests/test.h"

static char *error_at(const char *path, const char *text, const char *spot, const char *what)
{
    g_autoptr(Source) source = source_new(path, text, strlen(text), NULL);
    g_autoptr(GError) error = NULL;
    size_t offset = (size_t)(strstr(source->text, spot) - source->text);

    assert_false(location_error(&error, (Location){source, offset}, "%s", what));
    return g_strdup(error->message);
}

static void marks_and_line_ends_are_made_plain(void **state G_GNUC_UNUSED)
{
    const char text[] = "\xef\xbb\xbf"
                        "one\r\ntwo\rthree\nfour\r";
    g_autoptr(Source) source = source_new("f", text, strlen(text), NULL);

    assert_string_equal(source->text, "one\ntwo\nthree\nfour\n");
    assert_int_equal(source->length, strlen(source->text));
}

static void other_encodings_are_refused(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *bytes;
        size_t length;
        const char *position;
    } cases[] = {
        {"a\n# caf\xe9\n", 9, "f:2:6: "},
        {"\xff\xfen\0e\0", 6, "f:1:1: "},
        {"n\0e\0", 4, "f:1:2: "},
        {"ab\xe2\x82", 4, "f:1:3: "},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(source_new("f", cases[i].bytes, cases[i].length, &error));
        assert_contains(error->message, cases[i].position);
        assert_contains(error->message, "not UTF-8");
        assert_true(g_utf8_validate(error->message, -1, NULL));
    }
}

static void columns_count_characters_and_the_caret_counts_cells(void **state G_GNUC_UNUSED)
{
    g_autofree char *message = error_at("f", "first\n\t\"é世\" here\nlast", "here", "wrong");

    assert_string_equal(message, "f:2:7: wrong\n     \"é世\" here\n           ^");
}

static void nothing_reaches_the_terminal_raw(void **state G_GNUC_UNUSED)
{
    g_autofree char *message = error_at("\033f\xff", "\033[2J\u200e x", "x", "said \033]0;");

    assert_string_equal(message, "\\u001bf\\xff:1:7: said \\u001b]0;\n"
                                 "    \\u001b[2J\\u200e x\n"
                                 "                    ^");
}

static void a_long_line_is_cut_around_the_column(void **state G_GNUC_UNUSED)
{
    g_autofree char *side = g_strnfill(100000, 'a');
    g_autofree char *text = g_strconcat(side, "X", side, NULL);
    g_autofree char *message = error_at("f", text, "X", "wrong");
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);

    assert_string_equal(lines[0], "f:1:100001: wrong");
    assert_in_range(strlen(lines[1]), 100, 200);
    assert_true(g_str_has_prefix(lines[1], "    ...a") && g_str_has_suffix(lines[1], "a..."));
    assert_int_equal(lines[1][strlen(lines[2]) - 1], 'X');
}

static void assert_unreadable(const char *path, const char *reason)
{
    g_autoptr(GError) error = NULL;

    assert_null(source_read(path, &error));
    assert_true(g_error_matches(error, SOURCE_ERROR, SOURCE_ERROR_UNREADABLE));
    assert_contains(error->message, path);
    assert_contains(error->message, reason);
}

static void an_unreadable_file_is_named_with_the_reason(void **state G_GNUC_UNUSED)
{
    g_autofree char *folder = g_dir_make_tmp("truce-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "huge", NULL);

    assert_unreadable(folder, "directory");
    assert_unreadable(path, "No such file");
    assert_true(g_file_set_contents(path, "", 0, NULL));
    assert_int_equal(truncate(path, (off_t)1 << 32), 0);
    assert_unreadable(path, "16 MiB");
    assert_int_equal(g_remove(path) + g_rmdir(folder), 0);
}

static const char *nearest(const char *word)
{
    static const char *const names[] = {"held", "help",        "idle", "Granted",
                                        "x",    "reservation", NULL};
    Spelling spelling = {.word = word};

    spelling_offer_all(&spelling, names);
    return spelling.best ? spelling.best : "";
}

static void only_near_names_are_suggested(void **state G_GNUC_UNUSED)
{
    assert_string_equal(nearest("hled"), "held");
    assert_string_equal(nearest("hel"), "held");
    assert_string_equal(nearest("IDLE"), "idle");
    assert_string_equal(nearest("grantd"), "Granted");
    assert_string_equal(nearest("unpreservation"), "reservation");
    assert_string_equal(nearest("ervation"), "reservation");
    assert_string_equal(nearest("ervations"), "");
    assert_string_equal(nearest("y"), "");
    assert_string_equal(nearest("waiting"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marks_and_line_ends_are_made_plain),
        cmocka_unit_test(other_encodings_are_refused),
        cmocka_unit_test(columns_count_characters_and_the_caret_counts_cells),
        cmocka_unit_test(nothing_reaches_the_terminal_raw),
        cmocka_unit_test(a_long_line_is_cut_around_the_column),
        cmocka_unit_test(an_unreadable_file_is_named_with_the_reason),
        cmocka_unit_test(only_near_names_are_suggested),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
