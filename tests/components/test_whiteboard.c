#include "nets/engine/firing.h"
#include "tests/components/puppet.h"
#include "tests/test.h"

static Scene *small_board(void **state, const char *locking)
{
    return scene_new(*state, &(RuntimeOptions){.seed = 1}, locking_named(locking), 5, 4);
}

static void joining_tells_the_number_and_the_size(void **state)
{
    g_autoptr(Scene) scene = small_board(state, "transactional");
    Puppet *first = puppet_new(scene);
    Puppet *second = puppet_new(scene);

    assert_answer(second, "Join", "Joined(2, 5, 4)");
    assert_answer(first, "Join", "Joined(1, 5, 4)");
    assert_answer(second, "Join", "Joined(2, 5, 4)");
}

static void nothing_is_free_off_the_board(void **state)
{
    g_autoptr(Scene) scene = small_board(state, "none");
    Puppet *puppet = puppet_new(scene);

    assert_answer(puppet, "IsFree 4 3", "Square(true, 0)");
    assert_answer(puppet, "IsFree 5 0", "Square(false, 0)");
    assert_answer(puppet, "IsFree 0 4", "Square(false, 0)");
    assert_answer(puppet, "Set 5 0 1", "Done");
    assert_answer(puppet, "Set 1023 1023 1", "Done");
    assert_int_equal(scene_counter(scene->board, "writes"), 0);
}

static void writing_over_another_is_trampling(void **state)
{
    g_autoptr(Scene) scene = small_board(state, "none");
    Puppet *first = puppet_new(scene);
    Puppet *second = puppet_new(scene);

    puppet_say(first, "Set 1 2 1");
    puppet_say(first, "Set 1 2 0");
    puppet_say(second, "Set 1 2 2");
    assert_answer(first, "IsFree 1 2", "Square(false, 2)");
    assert_int_equal(scene_squares(scene)[2 * 5 + 1], 2);
    assert_false(runtime_is_faulty(scene->runtime));

    puppet_say(first, "Set 1 2 1");
    puppet_say(second, "Set 1 2 0");
    assert_string_equal(scene->complaints->str, "actor 1 trampled actor 2 at (1, 2)\n"
                                                "actor 2 trampled actor 1 at (1, 2)\n");
    assert_true(runtime_is_faulty(scene->runtime));
}

static void a_lock_covers_its_span(void **state)
{
    static const struct {
        const char *locking, *held, *clashing, *apart;
    } cases[] = {
        {"polling-flat-square", "Lock 1 2", "Lock 1 2", "Lock 2 2"},
        {"polling-flat-row", "Lock 2", "Lock 2", "Lock 1"},
        {"polling-flat-field", "Lock", "Lock"},
    };

    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Scene) scene = small_board(state, cases[i].locking);
        Puppet *holder = puppet_new(scene);
        Puppet *other = puppet_new(scene);

        assert_answer(holder, cases[i].held, "Granted");
        assert_answer(other, cases[i].clashing, "Denied");
        if (cases[i].apart)
            assert_answer(other, cases[i].apart, "Granted");
        assert_answer(other, "Set 1 2 2", "closed");
        assert_string_equal(scene->complaints->str,
                            "actor 2 sent Set without the lock, so its link is closed\n");
        assert_answer(holder, "IsFree 1 2", "Square(true, 0)");
    }
}

static void waiters_are_served_in_order(void **state)
{
    g_autoptr(Scene) scene = small_board(state, "waiting-nested-row");
    Puppet *holder = puppet_new(scene);
    Puppet *waiters[3];

    assert_answer(holder, "Lock 1", "Granted");
    for (unsigned i = 0; i < G_N_ELEMENTS(waiters); i++) {
        waiters[i] = puppet_new(scene);
        assert_answer(waiters[i], "Lock 1", "");
    }
    assert_answer(holder, "Lock 1", "Granted");
    assert_answer(holder, "Unlock 1", "Released");
    assert_string_equal(puppet_heard(waiters[0]), "");
    assert_answer(holder, "Unlock 1", "Released");
    assert_string_equal(puppet_heard(waiters[0]), "Granted");
    assert_answer(holder, "Lock 1", "");

    puppet_die(waiters[1]);
    puppet_die(waiters[0]);
    assert_string_equal(puppet_heard(waiters[2]), "Granted");
    assert_answer(waiters[2], "Unlock 1", "Released");
    assert_string_equal(puppet_heard(holder), "Granted");
}

static void a_waiter_that_speaks_is_expelled(void **state)
{
    g_autoptr(Scene) scene = small_board(state, "waiting-flat-square");
    Puppet *holder = puppet_new(scene);
    Puppet *waiter = puppet_new(scene);

    puppet_say(holder, "Lock 0 0");
    puppet_say(waiter, "Lock 1 1");
    puppet_say(waiter, "Lock 0 0");
    assert_answer(waiter, "IsFree 1 1", "closed");
    assert_answer(holder, "Lock 1 1", "Granted");
}

static void the_gate_admits_one_at_a_time(void **state)
{
    g_autoptr(Scene) scene = small_board(state, "layered");
    Puppet *first = puppet_new(scene);
    Puppet *second = puppet_new(scene);

    assert_answer(first, "Enter", "Entered");
    assert_answer(second, "Enter", "");
    assert_answer(first, "Lock 0 0", "Granted");
    assert_answer(first, "Leave", "Left");
    assert_string_equal(puppet_heard(second), "Entered");
    assert_answer(second, "Lock 0 0", "Denied");
    assert_answer(first, "Enter", "");
    puppet_die(second);
    assert_string_equal(puppet_heard(first), "Entered");
}

static void write_in_transaction(Puppet *puppet, const char *set)
{
    assert_answer(puppet, "Begin", "Begun");
    assert_answer(puppet, "Lock 900 900", "Granted");
    assert_answer(puppet, "Lock 0 0", "Granted");
    assert_answer(puppet, set, "Done");
}

static void only_a_commit_stays(void **state)
{
    g_autoptr(Scene) scene = small_board(state, "transactional");
    Puppet *puppet = puppet_new(scene);

    write_in_transaction(puppet, "Set 0 0 1");
    assert_answer(puppet, "Set 0 0 1", "Done");
    assert_answer(puppet, "Abort", "Aborted");
    assert_int_equal(scene_squares(scene)[0], 0);

    write_in_transaction(puppet, "Set 0 0 1");
    assert_answer(puppet, "Commit", "Committed");
    assert_int_equal(scene_counter(scene->board, "locks"), 0);

    write_in_transaction(puppet, "Set 0 0 0");
    assert_int_equal(scene_squares(scene)[0], 0);
    puppet_die(puppet);
    assert_int_equal(scene_squares(scene)[0], 1);
    assert_int_equal(scene_counter(scene->board, "locks"), 0);
}

static void many_locks_are_kept_apart(void **state)
{
    enum { N = 1000 };
    g_autoptr(Scene) scene =
        scene_new(*state, &(RuntimeOptions){.seed = 1}, locking_named("polling-flat-square"),
                  MAX_EXTENT, MAX_EXTENT);
    Puppet *holder = puppet_new(scene);
    Puppet *other = puppet_new(scene);

    for (unsigned i = 0; i < 2 * N; i++) {
        g_autofree char *lock = g_strdup_printf("Lock %u %u", i % N * 7 % MAX_EXTENT, i % N / 2);

        assert_answer(i < N ? holder : other, lock, i < N ? "Granted" : "Denied");
    }
    assert_int_equal(scene_counter(scene->board, "locks"), N);
    puppet_die(holder);
    assert_int_equal(scene_counter(scene->board, "locks"), 0);
}

static bool fire(Marking *marking, const truce_signature *signature, const truce_value *args)
{
    g_auto(Moves) moves = {0};
    g_auto(Trail) trail = {0};

    if (firing_find(marking, net_message(marking->net, signature), args, &moves) != FIRING_OK)
        return false;
    firing_apply(marking, moves_get(&moves, 0), &trail);
    return true;
}

static void fire_what_the_board_says(void *data, const Event *event)
{
    Marking **marking = data;

    if (!signature_from_client(event->signature))
        assert_true(fire(*marking, event->signature, event->args));
}

/* Says something at random, and returns whether the net allowed it. */
static bool babble(Puppet *puppet, Marking *marking, GRand *random)
{
    const truce_protocol *protocol = &marking->net->protocol;
    const truce_signature *signature = NULL;
    truce_value args[TRUCE_MAX_FIELDS];

    while (!signature || !signature_from_client(signature))
        signature = &protocol->signatures[g_rand_int(random) % protocol->n_signatures];

    g_autoptr(GString) line = g_string_new(signature->name);

    for (unsigned i = 0; i < signature->n_fields; i++) {
        args[i] = truce_int(i < 2 && g_rand_int(random) % 4 == 0);
        g_string_append_printf(line, " %d", (int)args[i].integer);
    }

    bool allowed = fire(marking, signature, args);
    const char *answer = puppet_say(puppet, line->str);

    if (!*answer || allowed == g_str_equal(answer, "closed"))
        fail_msg("%s: %s was answered with \"%s\"", protocol->name, line->str, answer);
    return allowed;
}

static void it_allows_just_what_its_net_allows(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (unsigned locking = 0; locking < N_LOCKINGS; locking++) {
        g_autoptr(Scene) scene = small_board(state, locking_names[locking]);
        Marking *marking = NULL;

        runtime_add_sink(scene->runtime, EVENT_BIT(EVENT_MESSAGE), fire_what_the_board_says,
                         &marking);
        for (unsigned round = 0; round < 2000; round++) {
            Puppet *puppet = puppet_new(scene);

            marking = marking_new(scene->net);
            for (unsigned i = 0; i < 20 && babble(puppet, marking, random); i++)
                continue;
            puppet_die(puppet);
            marking_free(marking);
            assert_int_equal(scene_counter(scene->board, "locks"), 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joining_tells_the_number_and_the_size),
        cmocka_unit_test(nothing_is_free_off_the_board),
        cmocka_unit_test(writing_over_another_is_trampling),
        cmocka_unit_test(a_lock_covers_its_span),
        cmocka_unit_test(waiters_are_served_in_order),
        cmocka_unit_test(a_waiter_that_speaks_is_expelled),
        cmocka_unit_test(the_gate_admits_one_at_a_time),
        cmocka_unit_test(only_a_commit_stays),
        cmocka_unit_test(many_locks_are_kept_apart),
        cmocka_unit_test(it_allows_just_what_its_net_allows),
    };

    return cmocka_run_group_tests(tests, repertoire_load, repertoire_free);
}
