/* Each mend that a warning shows is pasted into its net, which must then be sound and quiet. */
#include "adaptors/check/protocol.h"
#include "adaptors/check/warning.h"
#include "tests/test.h"

#define LOCKS                                                                                      \
    "request Lock(key: string)\nrequest Unlock(key: string)\nreply Granted\n"                      \
    "place idle = 1\nplace asked(key: string)\nplace held(key: string) holds (key)\n"              \
    "Lock(k): idle, !held(k) -> asked(k)\nGranted: asked(k) -> idle, held(k)\n"
#define UNLOCK "Unlock(k): ?idle, held(k) ->\n"
#define CANCEL                                                                                     \
    "request Cancel(key: string)\nreply Cancelled\nplace cancelling(key: string)\n"                \
    "Cancel(k): asked(k) -> cancelling(k)\nCancelled: cancelling(_) -> idle\n"
#define EXPIRED "event Expired(key: string)\nExpired(k): held(k) ->\n"
#define PUT                                                                                        \
    "action Put(key: string, rec: json) writes (key)\nresult Done\nplace busy\n"                   \
    "Put(k, _): idle, ?held(k) -> busy\nDone: busy -> idle\n"
#define SESSION(clause)                                                                            \
    LOCKS PUT "request Login\nrequest Logout\nrequest Commit\nrequest Abort undoes\n"              \
              "place session" clause "\n"                                                          \
              "Login: ?idle, !session -> session\nLogout: ?idle, session ->\n"                     \
              "Commit: ?idle, ?session, all held(_) ->\nAbort: ?idle, ?session, all held(_) ->\n"

/* The warnings of a net, which must be sound, each ending in a newline. */
static char *warnings_of(const char *text, unsigned expected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_new("n.l2net", text, strlen(text), NULL);
    g_autoptr(Net) net = net_parse(source, source_read, &error);

    if (!net || !protocol_check(net, &error))
        fail_msg("%s", error->message);

    g_autoptr(GPtrArray) warnings = warning_find_all(net, source_read);
    GString *all = g_string_new(NULL);
    for (unsigned i = 0; i < warnings->len; i++)
        g_string_append_printf(all, "%s\n", (char *)warnings->pdata[i]);
    if (warnings->len != expected)
        fail_msg("expected %u warnings for\n%s\nbut got\n%s", expected, text, all->str);
    return g_string_free(all, FALSE);
}

static void assert_mended(const char *net, unsigned n_warnings, const char *says)
{
    g_autofree char *warnings = warnings_of(net, n_warnings);
    g_auto(GStrv) lines = g_strsplit(warnings, "\n", -1);
    g_autoptr(GString) mended = g_string_new(net);
    bool pasting = false;

    assert_contains(warnings, says);
    for (char **line = lines; *line; line++) {
        if (pasting && g_str_has_prefix(*line, "    "))
            g_string_append_printf(mended, "%s\n", *line);
        else
            pasting = g_str_has_suffix(*line, "add:");
    }
    g_free(warnings_of(mended->str, 0));
}

static void a_cancel_may_cross_the_grant(void **state G_GNUC_UNUSED)
{
    assert_mended(LOCKS UNLOCK CANCEL, 1,
                  "n.l2net:13:1: warning: 'Cancel' and 'Granted' can cross on the wire, but "
                  "neither is allowed after the other");
    assert_mended(LOCKS UNLOCK CANCEL PUT, 1,
                  "add:\n    Cancel(k): idle, held(k) -> cancelling(k)\n"
                  "    Granted: ?cancelling(k) ->\n");
    assert_mended(LOCKS UNLOCK CANCEL "Granted: ?cancelling(_) ->\n", 1,
                  "'Cancel' is not allowed after 'Granted'");
}

static void mends_for_two_replies_do_not_compete(void **state G_GNUC_UNUSED)
{
    static const char says[] = "Cancel(k): idle, !held(k) -> cancelling(k)";

    assert_mended(LOCKS UNLOCK CANCEL "reply Denied\nDenied: asked(_) -> idle\n", 2, says);
    assert_mended("reply Denied\n" LOCKS UNLOCK CANCEL "Denied: asked(key) -> idle\n", 2, says);
}

static void an_answer_that_stands_is_mended_from_the_other_order(void **state G_GNUC_UNUSED)
{
#define KEYLESS                                                                                    \
    LOCKS UNLOCK "request Cancel\nreply Cancelled\nplace withdrawn(key: string)\nplace late\n"     \
                 "Cancel: asked(k) -> withdrawn(k)\nCancelled: withdrawn(_) -> idle\n"             \
                 "Cancelled: late -> idle\n"
    assert_mended(KEYLESS "Cancel: idle -> late\n", 1, "Granted: withdrawn(k) -> held(k), late");
    assert_mended(KEYLESS "Granted: withdrawn(k) -> late, held(k)\n", 1, "Cancel: idle -> late");
}

static void an_expiry_may_cross_the_unlock(void **state G_GNUC_UNUSED)
{
    assert_mended(LOCKS UNLOCK EXPIRED, 1,
                  "Unlock(k): ?idle, !held(k) ->\n    Expired(k): !held(k) ->\n");
    assert_mended(LOCKS EXPIRED "reply Unlocked\nplace leaving\n"
                                "Unlock(k): idle, held(k) -> leaving\nUnlocked: leaving -> idle\n",
                  1, "Unlock(k): idle, !held(k) -> leaving");
}

static void work_is_allowed_only_after_the_expiry(void **state G_GNUC_UNUSED)
{
    g_autofree char *warnings = warnings_of(LOCKS UNLOCK PUT EXPIRED, 2);

    assert_contains(warnings, "'Put' is not allowed after 'Expired'");
    assert_contains(warnings, "Let 'Expired' name");
    assert_null(strstr(warnings, "!held(k) -> busy"));
    assert_mended(LOCKS UNLOCK PUT "event Expired(key: string)\nplace lost(key: string) lasting\n"
                                   "Expired(k): held(k) -> lost(k)\n",
                  2, "Put(k, _): idle, ?lost(k) -> busy");
}

static void a_mend_that_would_be_unsound_is_not_shown(void **state G_GNUC_UNUSED)
{
    g_autofree char *warnings =
        warnings_of(LOCKS UNLOCK "request Cancel\nCancel: asked(_) -> idle\n", 1);

    assert_contains(warnings, "Let 'Cancel' name");
}

/* `Granted: ?cancelling ->` would end the warning, and leave a lock that only the server knows of.
 */
static void a_mend_keeps_the_two_ends_in_step(void **state G_GNUC_UNUSED)
{
    g_autofree char *warnings =
        warnings_of(LOCKS UNLOCK CANCEL "Cancel(k): idle -> cancelling(k)\n", 1);

    assert_contains(warnings, "'Granted' is not allowed after 'Cancel'");
    assert_null(strstr(warnings, "add:"));
}

static void an_undo_must_not_reach_past_a_commit(void **state G_GNUC_UNUSED)
{
    g_autofree char *warnings = warnings_of(SESSION(""), 1);

    assert_contains(warnings,
                    "'Abort' also takes back what was written before an earlier 'Commit'");
    assert_contains(warnings, "mark the place 'session' as `lasting`");
    g_free(warnings_of(SESSION(" lasting"), 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cancel_may_cross_the_grant),
        cmocka_unit_test(mends_for_two_replies_do_not_compete),
        cmocka_unit_test(an_answer_that_stands_is_mended_from_the_other_order),
        cmocka_unit_test(an_expiry_may_cross_the_unlock),
        cmocka_unit_test(work_is_allowed_only_after_the_expiry),
        cmocka_unit_test(a_mend_that_would_be_unsound_is_not_shown),
        cmocka_unit_test(a_mend_keeps_the_two_ends_in_step),
        cmocka_unit_test(an_undo_must_not_reach_past_a_commit),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
