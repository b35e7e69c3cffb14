#include <inttypes.h>
#include <string.h>

#include "runtime/transport/line.h"

static int append_piece(const char *piece, size_t length, void *out)
{
    g_string_append_len(out, piece, (gssize)length);
    return 0;
}

static void append_string(GString *out, const char *text, size_t length)
{
    json_t *json = json_stringn_nocheck(text, length);

    json_dump_callback(json, append_piece, out, JSON_ENCODE_ANY);
    json_decref(json);
}

/* A name from a net has nothing in it to escape. */
static void append_name(GString *out, const char *name)
{
    g_string_append_c(out, '"');
    g_string_append(out, name);
    g_string_append_c(out, '"');
}

static void append_integer(GString *out, int64_t integer)
{
    char digits[sizeof "-9223372036854775808"];

    g_string_append_len(out, digits, g_snprintf(digits, sizeof digits, "%" PRId64, integer));
}

static void append_value(GString *out, truce_value value)
{
    size_t length = 0;

    if (value.kind == TRUCE_INT) {
        append_integer(out, value.integer);
    } else if (value.kind == TRUCE_BOOL) {
        g_string_append(out, value.integer ? "true" : "false");
    } else if (value.kind == TRUCE_NAME) {
        append_name(out, truce_value_text(value, NULL));
    } else {
        const char *text = truce_value_text(value, &length);
        append_string(out, text, length);
    }
}

/* JSON may have a line break between its tokens, but a line may not. */
static void append_json(GString *out, truce_value json)
{
    size_t start = out->len;

    g_string_append(out, truce_value_text(json, NULL));
    g_strdelimit(out->str + start, "\r\n", ' ');
}

static void append_fields(GString *out, const truce_signature *signature, const truce_value *args)
{
    g_string_append_c(out, '{');
    for (unsigned i = 0; i < signature->n_fields; i++) {
        if (i)
            g_string_append(out, ", ");
        append_name(out, signature->fields[i].name);
        g_string_append(out, ": ");
        (signature->fields[i].type->is_json ? append_json : append_value)(out, args[i]);
    }
    g_string_append_c(out, '}');
}

static void begin(GString *out, LineAddress address)
{
    g_string_append_c(out, '{');
    if (address.port) {
        g_string_append(out, "\"port\": ");
        append_string(out, address.port, strlen(address.port));
        g_string_append(out, ", ");
    }
    if (address.link != LINE_NO_LINK) {
        g_string_append(out, "\"link\": ");
        append_integer(out, address.link);
        g_string_append(out, ", ");
    }
}

void line_write_message(GString *out, LineAddress address, const truce_signature *signature,
                        const truce_value *args)
{
    begin(out, address);
    g_string_append(out, "\"msg\": ");
    if (signature->role == TRUCE_UNTYPED) {
        append_value(out, args[0]);
        g_string_append(out, ", \"args\": ");
        append_json(out, args[1]);
    } else {
        append_name(out, signature->name);
        g_string_append(out, ", \"args\": ");
        append_fields(out, signature, args);
    }
    g_string_append(out, "}\n");
}

void line_write_closed(GString *out, LineAddress address)
{
    begin(out, address);
    g_string_append(out, "\"closed\": true}\n");
}
