/* Tables of wrong input. A `‸` in the text marks where the error must point, and is taken out. */
#pragma once

#include "nets/model/source.h"
#include "tests/test.h"

#define MISTAKE_MARK "‸"

typedef struct {
    const char *text;
    const char *says;
} Mistake;

static inline Source *mistake_source(const char *path, const char *marked)
{
    g_autoptr(GString) text = g_string_new(marked);

    g_string_replace(text, MISTAKE_MARK, "", 1);
    Source *source = source_new(path, text->str, text->len, NULL);
    assert_non_null(source);
    return source;
}

static inline void mistake_check(const Mistake *mistake, const char *path, const GError *error)
{
    const char *mark = strstr(mistake->text, MISTAKE_MARK);
    unsigned line = 1;
    unsigned column = 1;

    assert_non_null(mark);
    for (const char *at = mistake->text; at < mark; at = g_utf8_next_char(at)) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + 1;
    }

    g_autofree char *position = g_strdup_printf("%s:%u:%u: ", path, line, column);
    const char *said = error ? error->message : "no error";
    if (!g_error_matches(error, SOURCE_ERROR, SOURCE_ERROR_MISTAKE) ||
        !g_str_has_prefix(said, position) || !strstr(said, mistake->says))
        fail_msg("for\n%.300s\nexpected %s%s\nbut got  %s", mistake->text, position, mistake->says,
                 said);
}

/* `format`, which has at most one %u, for each number below `n`. */
static inline void mistake_repeat(GString *text, const char *format, unsigned n)
{
    g_auto(GStrv) parts = g_strsplit(format, "%u", 2);

    for (unsigned i = 0; i < n; i++) {
        g_string_append(text, parts[0]);
        if (parts[1])
            g_string_append_printf(text, "%u%s", i, parts[1]);
    }
}
