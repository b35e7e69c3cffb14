#include "runtime/value/value.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

struct truce_string {
    /* Each drop releases, and pairs with the last, which acquires before it frees. */
    atomic_size_t n_references;
    uint64_t hash;
    size_t length;
    char text[];
};

truce_value truce_name(const char *name)
{
    return (truce_value){.kind = TRUCE_NAME, .integer = g_quark_from_string(name)};
}

truce_value truce_text(const char *text, size_t length)
{
    truce_string *string = g_malloc(sizeof *string + length + 1);

    atomic_init(&string->n_references, 1);
    string->hash = length;
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, text + at, MIN(sizeof word, length - at));
        string->hash = hash_mix(string->hash, word);
    }
    string->length = length;
    memcpy(string->text, text, length);
    string->text[length] = '\0';
    return (truce_value){.kind = TRUCE_STRING, .string = string};
}

const char *truce_value_text(truce_value value, size_t *length)
{
    bool counted = value.kind == TRUCE_STRING;

    g_return_val_if_fail(counted || value.kind == TRUCE_NAME, "");
    const char *text = counted ? value.string->text : g_quark_to_string((GQuark)value.integer);
    if (length)
        *length = counted ? value.string->length : strlen(text);
    return text;
}

truce_value truce_value_ref(truce_value value)
{
    if (value.kind == TRUCE_STRING)
        atomic_fetch_add_explicit(&value.string->n_references, 1, memory_order_relaxed);
    return value;
}

void truce_value_unref(truce_value value)
{
    if (value.kind == TRUCE_STRING &&
        atomic_fetch_sub_explicit(&value.string->n_references, 1, memory_order_acq_rel) == 1)
        g_free(value.string);
}

bool value_strings_equal(const truce_string *a, const truce_string *b)
{
    return a->hash == b->hash && a->length == b->length && !memcmp(a->text, b->text, a->length);
}

uint64_t value_string_hash(const truce_string *string)
{
    return string->hash;
}

int value_compare(truce_value a, truce_value b)
{
    if (a.kind != b.kind)
        return a.kind < b.kind ? -1 : 1;
    if (a.kind != TRUCE_STRING && a.kind != TRUCE_NAME)
        return (a.integer > b.integer) - (a.integer < b.integer);

    size_t a_length = 0;
    size_t b_length = 0;
    const char *a_text = truce_value_text(a, &a_length);
    const char *b_text = truce_value_text(b, &b_length);
    int order = memcmp(a_text, b_text, MIN(a_length, b_length));
    return order ? order : (a_length > b_length) - (a_length < b_length);
}

static void print_quoted(GString *out, const truce_string *string)
{
    const char *end = string->text + string->length;

    g_string_append_c(out, '"');
    for (const char *at = string->text; at < end; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '"' || c == '\\')
            g_string_append_printf(out, "\\%c", (char)c);
        else if (g_unichar_iscntrl(c))
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
    }
    g_string_append_c(out, '"');
}

void value_print(GString *out, truce_value value)
{
    switch (value.kind) {
    case TRUCE_ANY:
        g_string_append_c(out, '_');
        break;
    case TRUCE_INT:
        g_string_append_printf(out, "%" PRId64, value.integer);
        break;
    case TRUCE_BOOL:
        g_string_append(out, value.integer ? "true" : "false");
        break;
    case TRUCE_NAME:
        g_string_append(out, truce_value_text(value, NULL));
        break;
    case TRUCE_STRING:
        print_quoted(out, value.string);
        break;
    }
}

void tuple_print(GString *out, const truce_value *tuple, unsigned n)
{
    for (unsigned i = 0; i < n; i++) {
        g_string_append(out, i ? ", " : "(");
        value_print(out, tuple[i]);
    }
    if (n)
        g_string_append_c(out, ')');
}
