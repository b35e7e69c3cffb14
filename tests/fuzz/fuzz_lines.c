/* Any bytes from a program are messages or named faults. The lines are the same however the bytes
 * are split between reads, and a message that is written out again reads back unchanged. */
#include "runtime/transport/line.h"
#include "runtime/value/signature.h"
#include "runtime/value/verbatim.h"
#include "tests/fuzz/fuzz.h"

enum { SHORT_READ = 7 };

static void check_fault(const Line *line)
{
    g_assert_true(g_utf8_validate(line->fault.line, -1, NULL));
    g_assert_true(!line->fault.text || g_utf8_validate(line->fault.text, -1, NULL));
}

/* A carriage return between the tokens of a json field is written as a space. */
static void check_same(const truce_type *type, truce_value sent, truce_value received)
{
    if (!type->is_json) {
        g_assert_true(value_equal(sent, received));
        return;
    }
    g_autofree char *text = g_strdelimit(g_strdup(truce_value_text(sent, NULL)), "\r", ' ');
    g_assert_true(verbatim_is_valid(sent));
    g_assert_cmpstr(text, ==, truce_value_text(received, NULL));
}

/* Jansson takes only JSON, and refuses JSON only for what it cannot hold. */
static void check_against_jansson(Span text)
{
    const char *end = text.start + text.length;
    const char *after = verbatim_skip_value(verbatim_skip_blanks(text.start, end), end, UINT_MAX);
    bool valid = verbatim_skip_blanks(after, end) == end;
    json_error_t error;
    json_t *json = json_loadb(text.start, text.length, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);

    if (json)
        g_assert_true(valid || memchr(text.start, 0, text.length));
    else if (valid && json_error_code(&error) == json_error_invalid_syntax)
        g_assert_nonnull(strstr(error.text, "invalid Unicode"));
    json_decref(json);
}

static void check_round_trip(const Line *line, const truce_protocol *protocol, bool from_server)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(Line) again = {0};

    line_write_message(text, line->address, line->signature, line->args);
    g_assert_true(strpbrk(text->str, "\r\n") == text->str + text->len - 1);
    g_assert_true(line_parse(&again, (Span){text->str, text->len - 1}));
    g_assert_true(line_bind(&again, protocol, from_server));
    g_assert_true(again.signature == line->signature);
    g_assert_cmpint(again.address.link, ==, line->address.link);
    g_assert_cmpstr(again.address.port, ==, line->address.port);
    for (unsigned f = 0; f < (protocol ? line->signature->n_fields : 1); f++)
        check_same(line->signature->fields[f].type, line->args[f], again.args[f]);
}

static void read_line(Span text, const truce_protocol *protocol, bool from_server)
{
    /* A copy of just that size, so that the sanitizer sees a read past its end. */
    g_autofree char *copy = g_memdup2(text.start, text.length);
    g_auto(Line) line = {0};

    if (!line_parse(&line, (Span){copy, text.length}) ||
        (!line.checkpoint && !line_bind(&line, protocol, from_server)))
        check_fault(&line);
    else if (!line.checkpoint)
        check_round_trip(&line, protocol, from_server);
}

static void read_on_each_kind_of_link(Span text)
{
    const truce_value modes[] = {truce_name("shared"), truce_name("exclusive")};
    const truce_type mode = {TRUCE_NAME, "Mode", 0, 1, modes};
    const truce_type row = {TRUCE_INT, "Row", 0, 31};
    const truce_field lock[] = {{"row", &row}, {"mode", &mode}};
    const truce_field put[] = {{"key", &type_string}, {"value", &type_int}, {"new", &type_bool}};
    const truce_field changed[] = {{"old", &type_json}, {"row", &row}, {"rec", &type_json}};
    const truce_signature signatures[] = {
        {"Lock", TRUCE_REQUEST, 0, G_N_ELEMENTS(lock), lock},
        {"Granted", TRUCE_REPLY, 1},
        {"Put", TRUCE_ACTION, 2, G_N_ELEMENTS(put), put},
        {"Changed", TRUCE_EVENT, 3, G_N_ELEMENTS(changed), changed},
    };
    const truce_protocol protocol = {"store", G_N_ELEMENTS(signatures), signatures};

    check_against_jansson(text);
    read_line(text, &protocol, false);
    read_line(text, &protocol, true);
    read_line(text, NULL, false);
}

/* The lines in `input`, as GBytes, when it comes `step` bytes at a time. */
static GPtrArray *frame(Span input, size_t step)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    Framer framer = {0};
    Frame found = FRAME_MORE;

    for (size_t at = 0; at < input.length && found != FRAME_TOO_LONG; at += step) {
        Span piece = {input.start + at, MIN(step, input.length - at)};
        for (Span line; (found = framer_next(&framer, &piece, &line)) == FRAME_LINE;)
            g_ptr_array_add(lines, g_bytes_new(line.start, line.length));
    }
    framer_clear(&framer);
    return lines;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Span input = {(const char *)data, size};
    g_autoptr(GPtrArray) lines = frame(input, size);
    g_autoptr(GPtrArray) pieced = frame(input, SHORT_READ);

    g_assert_cmpuint(lines->len, ==, pieced->len);
    for (unsigned i = 0; i < lines->len; i++) {
        GBytes *line = lines->pdata[i];
        g_assert_true(g_bytes_equal(line, pieced->pdata[i]));
        read_on_each_kind_of_link((Span){g_bytes_get_data(line, NULL), g_bytes_get_size(line)});
    }
    return 0;
}
