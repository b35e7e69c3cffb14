#include <string.h>

#include "runtime/transport/line.h"
#include "runtime/value/signature.h"
#include "runtime/value/verbatim.h"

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

static bool integer_of(const json_t *json, int64_t *integer)
{
    *integer = json_integer_value(json);
    return json_is_integer(json);
}

/* Values as they were written. To print them afresh would respell them. */

/* Steps over a mark and the value after it. */
static bool next_value(Span *rest, const char *marks, unsigned depth, Span *value)
{
    const char *end = rest->start + rest->length;
    const char *mark = verbatim_skip_blanks(rest->start, end);

    if (mark == end || !strchr(marks, *mark))
        return false;

    const char *start = verbatim_skip_blanks(mark + 1, end);
    const char *after = verbatim_skip_value(start, end, depth);
    if (!after)
        return false;
    *value = (Span){start, (size_t)(after - start)};
    *rest = (Span){after, (size_t)(end - after)};
    return true;
}

/* `rest` starts as an object. False at its end, and at whatever is not JSON. */
static bool next_member(Span *rest, unsigned depth, Span *key, Span *value)
{
    return next_value(rest, "{,", 0, key) && next_value(rest, ":", depth, value);
}

/* A member's value, or an empty object if there is no such member. */
static Span text_of_member(Span object, const char *name)
{
    for (Span key, value; next_member(&object, VERBATIM_MAX_DEPTH + 1, &key, &value);) {
        json_t *json = json_loadb(key.start, key.length, PARSING, NULL);
        bool found = !g_strcmp0(name_of(json), name);

        json_decref(json);
        if (found)
            return value;
    }
    return (Span){"{}", 2};
}

/* Jansson refuses some JSON: great numbers, repeated keys, half a surrogate pair. Only a json field
 * can take such a value, and that takes the text. This is a copy of the line with each such
 * argument, and each array or object, turned into `[]`, which no other field takes. */
static char *mask_args(Span line)
{
    char *copy = g_memdup2(line.start, line.length);
    Span args = text_of_member(line, "args");

    for (Span key, value; next_member(&args, VERBATIM_MAX_DEPTH, &key, &value);) {
        bool nests = strchr("[{", *value.start);
        json_t *json = nests ? NULL : json_loadb(value.start, value.length, PARSING, NULL);
        char *at = copy + (value.start - line.start);

        if (!json) {
            memset(at, ' ', value.length);
            at[0] = '[';
            at[value.length - 1] = ']';
        }
        json_decref(json);
    }
    return copy;
}

/* The envelope */

static bool load(Line *line)
{
    json_error_t error;

    /* Jansson overlooks one after a number, and then miscounts its position. */
    if (memchr(line->text.start, 0, line->text.length))
        return refuse_key(line, FAULT_NOT_JSON, "a zero byte");
    line->json = json_loadb(line->text.start, line->text.length, PARSING, &error);
    if (!line->json) {
        g_autofree char *masked = mask_args(line->text);

        line->json = json_loadb(masked, line->text.length, PARSING, &error);
        /* A reward may be any number. */
        if (!line->json && json_error_code(&error) == json_error_numeric_overflow)
            line->json =
                json_loadb(masked, line->text.length, PARSING | JSON_DECODE_INT_AS_REAL, &error);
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
        fits = integer_of(value, &line->address.link) && line->address.link >= 0;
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

static void bind_untyped(Line *line, const char *name)
{
    bool has_args = json_is_object(json_object_get(line->json, "args"));
    Span args = has_args ? text_of_member(line->text, "args") : (Span){"{}", 2};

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

static bool value_of(const Line *line, const json_t *json, const truce_field *field,
                     truce_value *value)
{
    const truce_type *type = field->type;

    if (type->is_json) {
        Span text = text_of_member(text_of_member(line->text, "args"), field->name);

        *value = truce_text(text.start, text.length);
        return true;
    }
    switch (type->kind) {
    case TRUCE_INT:
        *value = truce_int(0);
        return integer_of(json, &value->integer) && type_admits(type, *value);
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

        if (!json || !value_of(line, json, &signature->fields[i], &line->args[i])) {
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
