/* The watchdog's warnings. */
#include "tests/controller/host.h"

#define HOG PLAYER("hog", "Lock:1:1 nap:60 Unlock:1:1")
#define WAITER PLAYER("p", "nap:1 " MOVE)

static void a_client_that_does_not_rest_is_named_once(void **state)
{
    Host *host = host_play(state, SEEDED BOARD HOG WAITER ADAPTOR("hog, p"), TRUCE_WELL);

    assert_string_equal(host->warnings->str,
                        "p has waited 11.5 s for an answer to Lock(1, 1) at middle: it needs "
                        "(1, 1), and it is hog's turn\n"
                        "  hog waits for no answer, but has not come to rest.\n");
    assert_int_equal(host_summary(host, 1).checkpoints, 1);
}

static void so_it_is_on_a_direct_connection(void **state)
{
    Host *host = host_play(
        state, SEEDED BOARD HOG WAITER "[connection c]\nserver = board\nclients = hog, p\n",
        TRUCE_WELL);

    assert_contains(host->warnings->str, "at c: it needs (1, 1), and hog has it");
}

static void a_shorter_wait_is_let_be(void **state)
{
    Host *host =
        host_play(state, SEEDED "warn_wait = 1m\n" BOARD HOG WAITER ADAPTOR("hog, p"), TRUCE_WELL);

    assert_string_equal(host->warnings->str, "");
}

static void it_can_be_turned_off(void **state)
{
    Host *host =
        host_play(state, SEEDED "warn_wait = 0\n" BOARD HOG WAITER ADAPTOR("hog, p"), TRUCE_WELL);

    assert_string_equal(host->warnings->str, "");
}

static void a_crowd_is_counted(void **state)
{
    Host *host =
        host_play(state, SEEDED BOARD HOG WAITER "count = 100\n" ADAPTOR("hog, p"), TRUCE_WELL);

    assert_true(host->warnings->len < 1000);
    assert_contains(host->warnings->str, "97 other clients");
}

static void an_outsider_is_suspected(void **state)
{
    Host *host = host_play(
        state,
        SEEDED BOARD HOG WAITER ADAPTOR("p") "[connection c]\nserver = board\nclients = hog\n",
        TRUCE_WELL);

    assert_contains(host->warnings->str,
                    "it is up to board\n  Either board is slow, or an outsider is in the way");
}

static void refusals_without_end_are_a_wait(void **state)
{
    Host *host = host_play(
        state,
        SEEDED BOARD HOG
        "[component p]\ntype = player\n"
        "requires = builtin:whiteboard/polling-flat-square.l2net\n"
        "script = nap:1 Lock:1:1 nap:6 Lock:1:1 nap:6 Lock:1:1 nap:6 Lock:1:1\n" ADAPTOR("hog, p"),
        TRUCE_WELL);

    assert_string_equal(host->warnings->str, "p has had only refusals for 12.0 s at middle: it "
                                             "needs (1, 1), and hog has it\n");
}

static void a_cycle_through_a_chain_is_traced(void **state)
{
    Host *host = host_play(
        state,
        SEEDED BOARD
        "[component p]\ntype = player\nscript = Lock:1:1 @1 Lock:1:1\n"
        "requires.near = " NET "requires.far = " NET
        "[component relay]\ntype = player\nrelays = yes\n"
        "provides.front = " NET "requires.back = " NET PLAYER("idler", "nap:60") ADAPTOR(
            "p.near, relay.back, idler") "[adaptor fore]\nserver = relay.front\nclients = p.far\n",
        TRUCE_FAULT);

    assert_string_equal(
        host->warnings->str,
        "p has waited 12.5 s for an answer to Lock(1, 1) at fore: it is up to relay\n"
        "  relay has waited 12.5 s for an answer to Lock(1, 1) at middle: it needs (1, 1), and it "
        "is p's turn\n"
        "  That leads back to p: they wait in a cycle.\n");
}

/* The handler returns only when it has been named. */
static void a_long_handler_is_named(void **state)
{
    Host *host =
        host_play(state,
                  "[system]\nwarn_handler = 200ms\n" BOARD PLAYER("p", "Lock:1:1 spin Unlock:1:1")
                      ADAPTOR("p"),
                  TRUCE_WELL);

    assert_contains(host->warnings->str,
                    "p has been in its message handler for 200 ms, with Granted");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        host_test(a_client_that_does_not_rest_is_named_once),
        host_test(so_it_is_on_a_direct_connection),
        host_test(a_shorter_wait_is_let_be),
        host_test(it_can_be_turned_off),
        host_test(a_crowd_is_counted),
        host_test(an_outsider_is_suspected),
        host_test(refusals_without_end_are_a_wait),
        host_test(a_cycle_through_a_chain_is_traced),
        host_test(a_long_handler_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
