/* Clients whose nets allow many replies, of which few lead to a checkpoint. */
#include "tests/adaptors/script.h"

#define DOORS(request, pattern)                                                                    \
    "request Knock" request                                                                        \
    "\nreply Red\nreply Green\nreply Blue\nplace idle = 1\nplace waiting\n"                        \
    "Knock" pattern                                                                                \
    ": idle -> waiting\nRed: waiting -> idle\nGreen: waiting -> idle\nBlue: waiting -> idle\n"

static const char compass[] =
    "type Coord = 0..31\nrequest Where(x: Coord, y: Coord)\nreply Go(x: Coord, y: Coord)\n"
    "place idle = 1\nplace waiting\nWhere(_, _): idle -> waiting\nGo(_, _): waiting -> idle\n";

static const char *const colours[] = {"Red", "Green", "Blue"};

/* Plays one round, and returns its reward. */
typedef double (*Round)(Fixture *fixture, int number);

static bool gets(Fixture *fixture, const char *question, const char *wanted)
{
    client_says(0, question);

    g_autofree char *answer = fixture_heard(fixture, 0, SIDE_CLIENT);
    return g_str_equal(answer, wanted);
}

/* The mean reward over the last quarter of the rounds. */
static double play(const char *net, Round round, int n_rounds)
{
    g_autoptr(Fixture) fixture = script_new("none", NETS(net), 1);
    int n_counted = n_rounds / 4;
    double sum = 0;

    for (int number = 0; number < n_rounds; number++) {
        double reward = round(fixture, number);
        if (reward != 0)
            fixture->joint->ops->checkpoint(fixture->joint, 0, reward);
        sum += number >= n_rounds - n_counted ? reward : 0;
    }
    assert_int_equal(fixture->n_faults, 0);
    return sum / n_counted;
}

static double last_door(Fixture *fixture, int number G_GNUC_UNUSED)
{
    return gets(fixture, "Knock", "Blue");
}

static double moving_door(Fixture *fixture, int number)
{
    return gets(fixture, "Knock", colours[number / 100 % 3]);
}

static double late_door(Fixture *fixture, int number)
{
    return gets(fixture, "Knock", "Green") && number > 5000;
}

static double richest_door(Fixture *fixture, int number G_GNUC_UNUSED)
{
    return gets(fixture, "Knock", "Blue") ? 5 : 1;
}

static double harmless_door(Fixture *fixture, int number G_GNUC_UNUSED)
{
    return gets(fixture, "Knock", "Green") ? 0 : -1;
}

static double forgetful_door(Fixture *fixture, int number G_GNUC_UNUSED)
{
    return gets(fixture, "Knock", "Green") && g_rand_int_range(fixture->random, 0, 10);
}

static void test_it_finds_the_door_and_stops_exploring(void **state G_GNUC_UNUSED)
{
    assert_true(play(DOORS("", ""), last_door, 8) == 1);
    assert_true(play(DOORS("", ""), richest_door, 20) == 5);
    assert_true(play(DOORS("", ""), harmless_door, 2000) == 0);
    assert_true(play(DOORS("", ""), forgetful_door, 2000) > 0.85);
}

static void test_it_starts_again_when_rewards_fall(void **state G_GNUC_UNUSED)
{
    assert_true(play(DOORS("", ""), moving_door, 300) == 1);
    assert_true(play(DOORS("", ""), late_door, 8000) == 1);
}

static double door_by_floor(Fixture *fixture, int number G_GNUC_UNUSED)
{
    int floor = g_rand_int_range(fixture->random, 0, 6);
    g_autofree char *knock = g_strdup_printf("Knock(%d)", floor);

    return gets(fixture, knock, colours[floor * floor % 3 + floor / 5]);
}

static double door_on_any_floor(Fixture *fixture, int number)
{
    g_autofree char *knock = g_strdup_printf("Knock(%d)", number);

    return gets(fixture, knock, "Blue");
}

static void test_an_answer_may_or_may_not_depend_on_the_request(void **state G_GNUC_UNUSED)
{
    assert_true(play(DOORS("(floor: int)", "(_)"), door_by_floor, 300) == 1);
    assert_true(play(DOORS("(floor: int)", "(_)"), door_on_any_floor, 20) == 1);
}

static double step_by_heading(Fixture *fixture, int number G_GNUC_UNUSED)
{
    int x = g_rand_int_range(fixture->random, 1, 31);
    bool up = g_rand_boolean(fixture->random);
    g_autofree char *where = g_strdup_printf("Where(%d, %s)", x, up ? "true" : "false");
    g_autofree char *wanted = g_strdup_printf("Go(%d)", up ? x + 1 : x - 1);

    return gets(fixture, where, wanted);
}

static void test_each_kind_of_request_may_have_its_own_rule(void **state G_GNUC_UNUSED)
{
    static const char net[] =
        "type Coord = 0..31\nrequest Where(x: Coord, up: bool)\nreply Go(x: Coord)\nplace waiting\n"
        "Where(_, _): !waiting -> waiting\nGo(_): waiting ->\n";

    assert_true(play(net, step_by_heading, 100) == 1);
}

static double likes_to_be_alone(Fixture *fixture, int number)
{
    if (number == 0)
        client_gets(1, "Lock(0, 0)", "Granted");
    if (number == 2)
        client_gets(1, "Unlock(0, 0)", "Ok");

    bool alone = gets(fixture, "Lock(0, 0)", "Alone");
    client_gets(0, "Unlock(0, 0)", "Ok");
    return alone;
}

static void test_a_choice_that_the_guard_once_narrowed_stays_open(void **state G_GNUC_UNUSED)
{
    static const char choosy[] =
        "use \"upgrade.l2net\"\nreply Alone\nAlone: asked(x, y) -> idle, held(x, y)\n";
    g_autoptr(Fixture) fixture = script_new("none", NETS(choosy, "upgrade"), 2);
    double reward = 0;

    for (int number = 0; number < 20; number++)
        fixture->joint->ops->checkpoint(fixture->joint, 0,
                                        reward = likes_to_be_alone(fixture, number));
    assert_true(reward == 1);
}

static double long_corridor(Fixture *fixture, int number G_GNUC_UNUSED)
{
    int right = 0;

    for (int door = 0; door < 4; door++)
        right += gets(fixture, "Knock", colours[(door * 2 + 2) % 3]);
    return right == 4;
}

static void test_a_reward_may_come_several_choices_later(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) net =
        g_string_new("request Knock\nplace idle(way: int) = (0)\nplace waiting(way: int)\n"
                     "Knock: idle(w) -> waiting(w)\n");

    for (int i = 0; i < 3; i++)
        g_string_append_printf(net,
                               "reply %s\n%s: waiting(w) -> idle(w * 4 + %d) if w < 16\n%s: "
                               "waiting(w) -> idle(0) if w >= 16\n",
                               colours[i], colours[i], i + 1, colours[i]);
    assert_true(play(net->str, long_corridor, 600) == 1);
}

static double go(Fixture *fixture, int x, int y, int to_x, int to_y)
{
    g_autofree char *where = g_strdup_printf("Where(%d, %d)", x, y);
    g_autofree char *wanted = g_strdup_printf("Go(%d, %d)", to_x, to_y);

    return gets(fixture, where, wanted);
}

static double turning_compass(Fixture *fixture, int number)
{
    int x = g_rand_int_range(fixture->random, 1, 31);
    int y = g_rand_int_range(fixture->random, 1, 31);

    return number < 500 ? go(fixture, x, y, 31 - x, y - 1) : go(fixture, x, y, y, x);
}

static double summing_compass(Fixture *fixture, int number G_GNUC_UNUSED)
{
    int x = g_rand_int_range(fixture->random, 0, 32);
    int y = g_rand_int_range(fixture->random, 0, 32);

    return go(fixture, x, y, (x + y) % 32, (x + 2) % 32) / 4;
}

static void test_one_rule_serves_every_square(void **state G_GNUC_UNUSED)
{
    assert_true(play(compass, turning_compass, 500) == 1);
    assert_true(play(compass, turning_compass, 800) == 1);
    assert_true(play(compass, summing_compass, 1000) == 0.25);
}

static void test_an_ordinary_client_is_never_turned_back_for_nothing(void **state G_GNUC_UNUSED)
{
    for (int rewarded = 0; rewarded <= 1; rewarded++) {
        g_autoptr(Fixture) fixture = script_new("none", NETS("grumpy"), 1);

        for (int round = 0; round < (rewarded ? 500 : 50); round++) {
            client_gets(0, "Open", "Ok");
            client_gets(0, "Lock(1, 1)", "Granted");
            client_gets(0, "Unlock(1, 1)", "Ok");
            client_gets(0, "Close", "Ok");
            fixture->joint->ops->checkpoint(fixture->joint, 0, rewarded && round % 50 == 0);
        }
    }
}

static double likes_being_turned_back(Fixture *fixture, int number G_GNUC_UNUSED)
{
    if (gets(fixture, "Open", "Busy"))
        return 1;
    while (!gets(fixture, "Close", "Ok"))
        ;
    return 0;
}

static void test_that_preference_is_only_where_it_starts(void **state G_GNUC_UNUSED)
{
    assert_true(play("grumpy", likes_being_turned_back, 200) == 1);
}

static void test_a_pool_hands_out_what_is_free(void **state G_GNUC_UNUSED)
{
    static const char pool[] =
        "type Slot = 0..1\nrequest Take\nrequest Drop(s: Slot)\nreply Got(s: Slot)\nreply Empty\n"
        "place idle = 1\nplace asked\nplace held(s: Slot) holds (s)\n"
        "Take: idle, !held(_) -> asked\nGot(s): asked -> idle, held(s)\nEmpty: asked -> idle\n"
        "Drop(s): ?idle, held(s) ->\n";
    static const char server[] = "action Use(s: int) writes (s)\nresult Used\nplace busy\nUse(_): "
                                 "!busy -> busy\nUsed: busy ->\n";
    g_autoptr(Fixture) fixture = script_new(server, NETS(pool), 3);

    client_gets(0, "Take", "Got(0)");
    client_gets(1, "Take", "Got(1)");
    client_says(2, "Take");
    fixture_pass_time(fixture, A_WHILE);
    client_hears(2, "Empty");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_it_finds_the_door_and_stops_exploring),
        cmocka_unit_test(test_it_starts_again_when_rewards_fall),
        cmocka_unit_test(test_an_answer_may_or_may_not_depend_on_the_request),
        cmocka_unit_test(test_each_kind_of_request_may_have_its_own_rule),
        cmocka_unit_test(test_a_choice_that_the_guard_once_narrowed_stays_open),
        cmocka_unit_test(test_a_reward_may_come_several_choices_later),
        cmocka_unit_test(test_one_rule_serves_every_square),
        cmocka_unit_test(test_an_ordinary_client_is_never_turned_back_for_nothing),
        cmocka_unit_test(test_that_preference_is_only_where_it_starts),
        cmocka_unit_test(test_a_pool_hands_out_what_is_free),
    };

    return cmocka_run_group_tests_name("learning", tests, NULL, NULL);
}
