#include <string.h>

#include "runtime/transport/line.h"
#include "runtime/value/signature.h"

enum { EXCERPT_LENGTH = 200, PARSING = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL };

static char *excerpt_of(Span text)
{
    size_t length = MIN(text.length, EXCERPT_LENGTH);
    const char *end = g_utf8_find_prev_char(text.start, text.start + length);

    if (length == text.length)
        return g_utf8_make_valid(text.start, (gssize)length);
    g_autofree char *start = g_utf8_make_valid(text.start, end ? end - text.start : 0);
    return g_strconcat(start, "...", NULL);
}

bool line_refuse(Line *line, Fault fault)
{
    g_assert(!line->excerpt);
    line->fault = fault;
    line->fault.line = line->excerpt = excerpt_of(line->text);
    if (fault.text)
        line->fault.text = line->words = excerpt_of((Span){fault.text, strlen(fault.text)});
    return false;
}

static bool refuse_key(Line *line, FaultKind kind, const char *key)
{
    return line_refuse(line, (Fault){.kind = kind, .text = key});
}

/* The text of a string that has no zero in it, or NULL. */
static const char *name_of(const json_t *json)
{
    const char *text = json_string_value(json);

    return text && strlen(text) == json_string_length(json) ? text : NULL;
}

static bool integer_of(const Line *line, const json_t *json, int64_t *integer)
{
    double real = json_real_value(json);

    if (line->rounded && json_is_real(json) && ABS(real) < 0x1p53) {
        *integer = (int64_t)real;
        return (double)*integer == real;
    }
    *integer = json_integer_value(json);
    return json_is_integer(json);
}

/* The envelope */

static bool load(Line *line)
{
    json_error_t error;

    /* Jansson overlooks one after a number, and then miscounts its position. */
    if (memchr(line->text.start, 0, line->text.length))
        return refuse_key(line, FAULT_NOT_JSON, "a zero byte");
    line->json = json_loadb(line->text.start, line->text.length, PARSING, &error);
    /* It is JSON all the same. An untyped link passes it on, and a typed one names the field. */
    if (!line->json && json_error_code(&error) == json_error_numeric_overflow) {
        line->rounded = true;
        line->json = json_loadb(line->text.start, line->text.length,
                                PARSING | JSON_DECODE_INT_AS_REAL, &error);
    }
    if (!line->json) {
        bool repeats = json_error_code(&error) == json_error_duplicate_key;
        return refuse_key(line, repeats ? FAULT_DUPLICATE : FAULT_NOT_JSON, error.text);
    }
    return json_is_object(line->json) || line_refuse(line, (Fault){.kind = FAULT_NOT_OBJECT});
}

static bool read_checkpoint_key(Line *line, const char *key, const json_t *value)
{
    bool fits = false;

    if (g_str_equal(key, "checkpoint")) {
        line->checkpoint = name_of(value);
        fits = line->checkpoint;
    } else if (g_str_equal(key, "reward")) {
        line->reward = json_number_value(value);
        fits = json_is_number(value);
    } else {
        return refuse_key(line, FAULT_UNKNOWN_KEY, key);
    }
    return fits || refuse_key(line, FAULT_BAD_KEY, key);
}

static bool read_message_key(Line *line, const char *key, const json_t *value)
{
    bool fits = false;

    if (g_str_equal(key, "msg")) {
        fits = name_of(value);
    } else if (g_str_equal(key, "args")) {
        fits = json_is_object(value) || json_is_null(value); /* Some write an empty map so. */
    } else if (g_str_equal(key, "link")) {
        fits = integer_of(line, value, &line->address.link) && line->address.link >= 0;
    } else if (g_str_equal(key, "port")) {
        line->address.port = name_of(value);
        fits = line->address.port;
    } else {
        return refuse_key(line, FAULT_UNKNOWN_KEY, key);
    }
    return fits || refuse_key(line, FAULT_BAD_KEY, key);
}

bool line_parse(Line *line, Span text)
{
    const char *key = NULL;
    json_t *value = NULL;

    *line = (Line){.text = text, .reward = 1, .address.link = LINE_NO_LINK};
    if (!load(line))
        return false;

    bool is_message = json_object_get(line->json, "msg");
    bool is_checkpoint = !is_message && json_object_get(line->json, "checkpoint");
    json_object_foreach(line->json, key, value)
    {
        if (!(is_checkpoint ? read_checkpoint_key : read_message_key)(line, key, value))
            return false;
    }
    return is_message || is_checkpoint || refuse_key(line, FAULT_MISSING_KEY, "msg");
}

/* Untyped messages */

/* Parses the value that comes next in a valid object, after the mark that leads to it. */
static json_t *next_value(const char **at, const char *end, Span *text)
{
    json_error_t error;

    *at += strspn(*at, " \t\r\n") + 1;
    *at += strspn(*at, " \t\r\n");
    json_t *json = json_loadb(*at, (size_t)(end - *at),
                              PARSING | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &error);
    *text = (Span){*at, (size_t)error.position};
    *at += error.position;
    return json;
}

/* The arguments as they were written. To print them afresh would respell their numbers. */
static Span text_of_args(const Line *line)
{
    const char *at = line->text.start;
    const char *end = at + line->text.length;
    Span text = {0};
    bool found = false;

    if (!json_is_object(json_object_get(line->json, "args")))
        return (Span){"{}", 2};
    while (!found) {
        json_t *key = next_value(&at, end, &text);

        found = g_str_equal(json_string_value(key), "args");
        json_decref(key);
        json_decref(next_value(&at, end, &text));
    }
    return text;
}

static void bind_untyped(Line *line, const char *name)
{
    Span args = text_of_args(line);

    line->signature = &truce_untyped;
    line->args[0] = truce_text(name, strlen(name));
    line->args[1] = truce_text(args.start, args.length);
}

/* Typed messages */

/* Looks among the members, since a name that a program chose must not be interned. */
static bool member_of(const truce_type *type, const char *name, truce_value *member)
{
    for (int64_t i = 0; name && i <= type->high; i++) {
        if (g_str_equal(truce_value_text(type->members[i], NULL), name)) {
            *member = type->members[i];
            return true;
        }
    }
    return false;
}

static bool value_of(const Line *line, const json_t *json, const truce_type *type,
                     truce_value *value)
{
    switch (type->kind) {
    case TRUCE_INT:
        *value = truce_int(0);
        return integer_of(line, json, &value->integer) && type_admits(type, *value);
    case TRUCE_BOOL:
        *value = truce_bool(json_is_true(json));
        return json_is_boolean(json);
    case TRUCE_NAME:
        return member_of(type, name_of(json), value);
    case TRUCE_STRING:
        if (json_is_string(json))
            *value = truce_text(json_string_value(json), json_string_length(json));
        return json_is_string(json);
    case TRUCE_ANY:
        break;
    }
    return false;
}

static const char *undeclared_field(json_t *args, const truce_signature *signature)
{
    const char *key = NULL;
    json_t *value = NULL;

    json_object_foreach(args, key, value)
    {
        if (fields_find(signature->fields, signature->n_fields, key) < 0)
            return key;
    }
    return NULL;
}

static bool bind_fields(Line *line, const truce_protocol *protocol)
{
    const truce_signature *signature = line->signature;
    json_t *args = json_object_get(line->json, "args");

    /* First, since a misspelt field is also a missing one, and this names the misspelling. */
    Fault fault = {FAULT_UNKNOWN_FIELD, undeclared_field(args, signature), .protocol = protocol,
                   .signature = signature};
    if (fault.text)
        return line_refuse(line, fault);

    for (unsigned i = 0; i < signature->n_fields; i++) {
        const json_t *json = json_object_get(args, signature->fields[i].name);

        if (!json || !value_of(line, json, signature->fields[i].type, &line->args[i])) {
            fault.kind = json ? FAULT_BAD_VALUE : FAULT_MISSING_FIELD;
            fault.field = &signature->fields[i];
            return line_refuse(line, fault);
        }
    }
    return true;
}

bool line_bind(Line *line, const truce_protocol *protocol, bool from_server)
{
    const char *name = json_string_value(json_object_get(line->json, "msg"));

    if (!protocol) {
        bind_untyped(line, name);
        return true;
    }
    line->signature = truce_protocol_find(protocol, name);
    if (!line->signature)
        return line_refuse(line, (Fault){FAULT_UNKNOWN_MESSAGE, name, .protocol = protocol});
    if (signature_from_client(line->signature) == from_server)
        return line_refuse(line, (Fault){FAULT_WRONG_DIRECTION, .protocol = protocol,
                                         .signature = line->signature});
    return bind_fields(line, protocol);
}

void line_clear(Line *line)
{
    if (line->signature)
        tuple_unref(line->args, line->signature->n_fields);
    json_decref(line->json);
    g_free(line->words);
    g_free(line->excerpt);
}
