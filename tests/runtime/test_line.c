#include "tests/test.h"

#include "runtime/transport/line.h"
#include "runtime/value/signature.h"
#include "runtime/value/verbatim.h"
#include "tests/runtime/probe.h"

static Span span_of(const char *text)
{
    return (Span){text, strlen(text)};
}

/* The tables spell JSON with ' for ", to be readable. */
static char *json(const char *text)
{
    return g_strdelimit(g_strdup(text), "'", '"');
}

/* The lines in the text, fed in pieces of that size, each followed by a bar. */
static char *frame(const char *text, size_t piece)
{
    GString *lines = g_string_new(NULL);
    Framer framer = {0};
    Frame result = FRAME_MORE;
    Span line = {0};

    for (size_t at = 0, length = strlen(text); at < length && result == FRAME_MORE; at += piece) {
        Span input = {text + at, MIN(piece, length - at)};

        while ((result = framer_next(&framer, &input, &line)) == FRAME_LINE)
            g_string_append_printf(lines, "%.*s|", (int)line.length, line.start);
    }
    if (result == FRAME_TOO_LONG)
        g_string_assign(lines, "too long");
    assert_true(!framer.partial || framer.partial->len <= FRAMER_MAX_LINE + 2);
    framer_clear(&framer);
    return g_string_free(lines, false);
}

static void lines_are_the_same_however_the_bytes_are_split(G_GNUC_UNUSED void **state)
{
    const char *text = "\xef\xbb\xbfone\r\n\n \t\r\ntwo\nthree\r\nunfinished";

    for (size_t piece = 1; piece <= strlen(text); piece++) {
        g_autofree char *lines = frame(text, piece);

        assert_string_equal(lines, "one|two|three|");
    }
}

static void a_line_may_be_as_long_as_the_limit_and_no_longer(G_GNUC_UNUSED void **state)
{
    g_autofree char *longest = g_strnfill(FRAMER_MAX_LINE, 'x');
    const char *const endings[] = {"\n", "\r\n", "x\n", "x", "\rx\n", longest};
    const size_t pieces[] = {4096, FRAMER_MAX_LINE + 1, 3 * FRAMER_MAX_LINE};

    for (unsigned i = 0; i < G_N_ELEMENTS(endings); i++) {
        for (unsigned j = 0; j < G_N_ELEMENTS(pieces); j++) {
            g_autofree char *text = g_strconcat(longest, endings[i], NULL);
            g_autofree char *lines = frame(text, pieces[j]);

            assert_int_equal(strlen(lines), i < 2 ? FRAMER_MAX_LINE + 1 : strlen("too long"));
        }
    }
}

static void assert_rewritten(const truce_protocol *protocol, const char *from, const char *to)
{
    g_autofree char *text = json(from);
    g_autofree char *expected = json(to);
    g_autoptr(GString) out = g_string_new(NULL);
    g_auto(Line) line;

    assert_true(line_parse(&line, span_of(text)));
    assert_true(line_bind(&line, protocol, line.address.link != LINE_NO_LINK));
    line_write_message(out, line.address, line.signature, line.args);
    assert_int_equal(out->str[out->len - 1], '\n');
    assert_string_equal(g_strchomp(out->str), expected);
}

static void typed_messages_are_read_and_written(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"{'args':{'n':-9223372036854775808},'msg':'Ping'}",
         "{'msg': 'Ping', 'args': {'n': -9223372036854775808}}"},
        {"{'msg':'Put','args':{'text':'\\u00e9\\u0000\\n\\'\\u001b','on':false,'x':31}}",
         "{'msg': 'Put', 'args': {'x': 31, 'on': false, 'text': 'é\\u0000\\n\\'\\u001B'}}"},
        {" {'msg':'Lock','port':'a\\'b','args':{'mode':'exclusive'}} ",
         "{'port': 'a\\'b', 'msg': 'Lock', 'args': {'mode': 'exclusive'}}"},
        {"{'msg':'Done','link':0}", "{'link': 0, 'msg': 'Done', 'args': {}}"},
        {"{'msg':'Done','link':7,'args':null}", "{'link': 7, 'msg': 'Done', 'args': {}}"},
    };

    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_rewritten(sample_protocol(), cases[i][0], cases[i][1]);
}

static void untyped_arguments_cross_as_they_were_spelt(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"{'msg':'a \\'b\\''}", "{'msg': 'a \\'b\\'', 'args': {}}"},
        {"{'msg':'args','args':{'z':1.10,'a':[null,{'args':1e2}]}}",
         "{'msg': 'args', 'args': {'z':1.10,'a':[null,{'args':1e2}]}}"},
        {" { 'link' :12, 'msg':'é' ,'\\u0061rgs'\t: {'n':\r18446744073709551616} } ",
         "{'link': 12, 'msg': 'é', 'args': {'n': 18446744073709551616}}"},
    };

    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_rewritten(NULL, cases[i][0], cases[i][1]);
}

static const truce_field change_fields[] = {{"id", &type_int}, {"rec", &type_json}};
static const truce_signature changed = {"Changed", TRUCE_EVENT, 0, 2, change_fields};
static const truce_protocol changes = {"changes", 1, &changed};

/* Whether a value is taken, from a program and from C alike. If it is, it must cross unchanged. */
static bool crosses(const char *value)
{
    g_autofree char *spelt = g_strdup_printf(
        "{'link': 0, 'msg': 'Changed', 'args': {'id': 9007199254740993, 'rec': %s}}", value);
    g_autofree char *text = json(spelt);
    g_autofree char *alone = json(value);
    truce_value string = truce_text(alone, strlen(alone));
    g_auto(Line) line;
    bool taken = line_parse(&line, span_of(text)) && line_bind(&line, &changes, true);

    assert_int_equal(verbatim_is_valid(string), taken);
    truce_value_unref(string);
    if (taken)
        assert_rewritten(&changes, spelt, spelt);
    return taken;
}

static void a_json_field_takes_any_one_value_as_it_was_spelt(G_GNUC_UNUSED void **state)
{
    static const char *const good[] = {
        "1.0",        "1e400",
        "-0",         "18446744073709551615",
        "-1.50E-999", "null",
        "[ ]",        "'склад \\u0000'",
        "'\\ud800'",  "{'z':1, 'a' : [true,{}], 'z':'}', '\\u0000':'\\'\\\\'}",
    };
    static const char *const bad[] = {
        "",        "01",    "1.",     "-",           "1e+",
        "+1",      "NaN",   "nul",    "1 2",         "[1,]",
        "[1e400",  "{'a'}", "{1:2}",  "[}",          "'\\x'",
        "'\\u12'", "'\t'",  "'\xff'", "1, 'rec': 2", "1}}\n{'a':{'b':1",
    };

    for (unsigned i = 0; i < G_N_ELEMENTS(good); i++)
        assert_true(crosses(good[i]));
    for (unsigned i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_false(crosses(bad[i]));
    assert_rewritten(&changes,
                     "{'args':{'r\\u0065c' : [1e400,\r\n2] ,'id':1},'link':0,'msg':'Changed'}",
                     "{'link': 0, 'msg': 'Changed', 'args': {'id': 1, 'rec': [1e400,  2]}}");
}

static void a_json_field_nests_to_the_limit(G_GNUC_UNUSED void **state)
{
    for (unsigned depth = VERBATIM_MAX_DEPTH; depth <= VERBATIM_MAX_DEPTH + 1; depth++) {
        g_autofree char *open = g_strnfill(depth, '[');
        g_autofree char *close = g_strnfill(depth, ']');
        g_autofree char *empty = g_strconcat(open, close, NULL);
        g_autofree char *full = g_strconcat(open, "1", close, NULL);

        assert_int_equal(crosses(empty), depth == VERBATIM_MAX_DEPTH);
        assert_int_equal(crosses(full), depth == VERBATIM_MAX_DEPTH);
    }
}

static void other_fields_keep_their_checks_beside_json(G_GNUC_UNUSED void **state)
{
    g_autofree char *text = json("{'msg':'Changed','args':{'id':1.0,'rec':18446744073709551615}}");

    for (int from_server = 0; from_server <= 1; from_server++) {
        g_auto(Line) line;

        assert_true(line_parse(&line, span_of(text)));
        assert_false(line_bind(&line, &changes, from_server));
        assert_int_equal(line.fault.kind, from_server ? FAULT_BAD_VALUE : FAULT_WRONG_DIRECTION);
    }
}

static void a_checkpoint_has_a_reward_of_one_unless_it_says(G_GNUC_UNUSED void **state)
{
    g_auto(Line) plain = {0};
    g_auto(Line) costly = {0};

    assert_true(line_parse(&plain, span_of("{\"checkpoint\": \"moved\"}")));
    assert_string_equal(plain.checkpoint, "moved");
    assert_true(plain.reward == 1);
    assert_true(line_parse(&costly, span_of("{\"reward\": -0.5, \"checkpoint\": \"fell\"}")));
    assert_true(costly.reward == -0.5);
}

static const struct {
    const char *text;
    FaultKind kind;
    const char *culprit; /* In the fault's text, or its field's name. */
} bad_lines[] = {
    {"hello", FAULT_NOT_JSON, "hello"},
    {"{'msg':'Ping'", FAULT_NOT_JSON, "end of file"},
    {"{'msg':'Done'} {}", FAULT_NOT_JSON, "end of file"},
    {"{'msg':'\xff'}", FAULT_NOT_JSON, "0xff"},
    {"{'checkpoint':'a','reward':NaN}", FAULT_NOT_JSON, "NaN"},
    {"[1]", FAULT_NOT_OBJECT, ""},
    {"42", FAULT_NOT_OBJECT, ""},
    {"{}", FAULT_MISSING_KEY, "msg"},
    {"{'message':'Ping'}", FAULT_UNKNOWN_KEY, "message"},
    {"{'msg':'Ping','n':1}", FAULT_UNKNOWN_KEY, "n"},
    {"{'msg':'Ping','checkpoint':'a'}", FAULT_UNKNOWN_KEY, "checkpoint"},
    {"{'checkpoint':'a','args':{}}", FAULT_UNKNOWN_KEY, "args"},
    {"{'link':0,'closed':true}", FAULT_UNKNOWN_KEY, "closed"},
    {"{'msg':1}", FAULT_BAD_KEY, "msg"},
    {"{'msg':'Ping\\u0000x'}", FAULT_BAD_KEY, "msg"},
    {"{'msg':'Ping','args':[1]}", FAULT_BAD_KEY, "args"},
    {"{'msg':'Ping','link':-1}", FAULT_BAD_KEY, "link"},
    {"{'msg':'Ping','link':'0'}", FAULT_BAD_KEY, "link"},
    {"{'msg':'Ping','port':0}", FAULT_BAD_KEY, "port"},
    {"{'checkpoint':true}", FAULT_BAD_KEY, "checkpoint"},
    {"{'checkpoint':'a','reward':'1'}", FAULT_BAD_KEY, "reward"},
    {"{'msg':'Ping','msg':'Ping'}", FAULT_DUPLICATE, "msg"},
    {"{'msg':'Ping','args':{'n':1,'n':2}}", FAULT_DUPLICATE, "\"n\""},
    {"{'msg':'Pinch'}", FAULT_UNKNOWN_MESSAGE, "Pinch"},
    {"{'msg':'Done'}", FAULT_WRONG_DIRECTION, ""},
    {"{'msg':'Ping'}", FAULT_MISSING_FIELD, "n"},
    {"{'msg':'Put','args':{'text':'a','x':1}}", FAULT_MISSING_FIELD, "on"},
    {"{'msg':'Ping','args':{'m':1}}", FAULT_UNKNOWN_FIELD, "m"},
    {"{'msg':'Ping','args':{'n':1.0}}", FAULT_BAD_VALUE, "n"},
    {"{'msg':'Ping','args':{'n':true}}", FAULT_BAD_VALUE, "n"},
    {"{'msg':'Ping','args':{'n':9223372036854775808}}", FAULT_BAD_VALUE, "n"},
    {"{'msg':'Put','args':{'x':32,'on':true,'text':''}}", FAULT_BAD_VALUE, "x"},
    {"{'msg':'Put','args':{'x':1,'on':1,'text':''}}", FAULT_BAD_VALUE, "on"},
    {"{'msg':'Put','args':{'x':1,'on':true,'text':null}}", FAULT_BAD_VALUE, "text"},
    {"{'msg':'Lock','args':{'mode':'never_declared'}}", FAULT_BAD_VALUE, "mode"},
};

static void a_bad_line_is_refused_with_its_cause(G_GNUC_UNUSED void **state)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(bad_lines); i++) {
        g_autofree char *text = json(bad_lines[i].text);
        g_autofree char *shown = g_utf8_make_valid(text, -1);
        g_auto(Line) line;
        const Fault *fault = &line.fault;

        if (line_parse(&line, span_of(text)) && line_bind(&line, sample_protocol(), false))
            fail_msg("%s was taken", text);
        if (fault->kind != bad_lines[i].kind)
            fail_msg("%s gave fault %d", text, fault->kind);
        assert_string_equal(fault->line, shown);

        const char *named = fault->field ? fault->field->name : fault->text;
        assert_contains(named ? named : "", bad_lines[i].culprit);
    }
    assert_int_equal(g_quark_try_string("never_declared"), 0);
}

static void a_zero_byte_is_not_json(G_GNUC_UNUSED void **state)
{
    static const char text[] = "{\"link\":1\0,\"msg\":\"Any\",\"args\":{}}";
    g_auto(Line) line;

    assert_false(line_parse(&line, (Span){text, sizeof text - 1}));
    assert_int_equal(line.fault.kind, FAULT_NOT_JSON);
}

static void a_long_or_deep_line_is_quoted_briefly(G_GNUC_UNUSED void **state)
{
    static const char *const units[] = {"€", "[", "\x80"};

    for (unsigned i = 0; i < G_N_ELEMENTS(units); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_auto(Line) line;

        while (text->len < 100000)
            g_string_append(text, units[i]);
        assert_false(line_parse(&line, span_of(text->str)));
        assert_int_equal(line.fault.kind, FAULT_NOT_JSON);
        assert_true(g_utf8_validate(line.fault.line, -1, NULL));
        assert_true(g_str_has_suffix(line.fault.line, "..."));
        assert_true(strlen(line.fault.line) < 1000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_the_same_however_the_bytes_are_split),
        cmocka_unit_test(a_line_may_be_as_long_as_the_limit_and_no_longer),
        cmocka_unit_test(typed_messages_are_read_and_written),
        cmocka_unit_test(untyped_arguments_cross_as_they_were_spelt),
        cmocka_unit_test(a_json_field_takes_any_one_value_as_it_was_spelt),
        cmocka_unit_test(a_json_field_nests_to_the_limit),
        cmocka_unit_test(other_fields_keep_their_checks_beside_json),
        cmocka_unit_test(a_checkpoint_has_a_reward_of_one_unless_it_says),
        cmocka_unit_test(a_bad_line_is_refused_with_its_cause),
        cmocka_unit_test(a_zero_byte_is_not_json),
        cmocka_unit_test(a_long_or_deep_line_is_quoted_briefly),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
