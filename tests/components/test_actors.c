#include <stdlib.h>

#include "components/actors/actor.h"
#include "tests/components/puppet.h"
#include "tests/test.h"

enum { WIDTH = 6, HEIGHT = 5 };

static const char *const shapes[] = {"ball", "line", "flood"};

/* The squares of one actor. */
typedef struct {
    int n, left, right, top, bottom;
} Figure;

static Scene *board_of(void **state, const char *locking, uint64_t seed)
{
    return scene_new(*state, &(RuntimeOptions){.seed = seed}, locking_named(locking), WIDTH,
                     HEIGHT);
}

static truce_component *add(Scene *scene, const char *shape, const char *settings)
{
    truce_component *actor = scene_spawn(scene, shape, NULL, "%s", settings);

    scene_connect(scene, actor);
    return actor;
}

static Figure figure_of(const Scene *scene, truce_component *actor)
{
    Figure figure = {.left = WIDTH, .right = -1, .top = HEIGHT, .bottom = -1};
    int64_t number = scene_counter(actor, "number");

    for (int i = 0; i < WIDTH * HEIGHT; i++)
        if (scene_squares(scene)[i] == number)
            figure = (Figure){figure.n + 1, MIN(figure.left, i % WIDTH),
                              MAX(figure.right, i % WIDTH), MIN(figure.top, i / WIDTH), i / WIDTH};
    return figure;
}

static Figure after_next_move(Scene *scene, truce_component *actor)
{
    int64_t moves = scene_counter(actor, "moves");

    for (unsigned steps = 0; scene_counter(actor, "moves") == moves; steps++) {
        assert_int_equal(runtime_step(scene->runtime), RUN_GOING);
        assert_true(steps < 100000);
    }
    return figure_of(scene, actor);
}

/* On a whiteboard with no locking. */
static void paint(Scene *scene, int left, int top, int right, int bottom)
{
    Puppet *puppet = puppet_new(scene);

    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            g_autofree char *line = g_strdup_printf("Set %d %d 99", x, y);

            assert_answer(puppet, line, "Done");
        }
}

static void a_ball_goes_straight_and_bounces_off_walls(void **state)
{
    /* An aborted move must leave the ball where it was, and on its course. */
    g_autoptr(Scene) scene = board_of(state, "transactional", 1);
    truce_component *ball = add(scene, "ball", "locking=transactional");
    Figure before = after_next_move(scene, ball);
    Figure now = after_next_move(scene, ball);

    assert_int_equal(abs(now.left - before.left), 1);
    assert_int_equal(abs(now.top - before.top), 1);
    for (unsigned i = 0; i < 100; i++) {
        Figure next = after_next_move(scene, ball);
        bool at_side = now.left == 0 || now.left == WIDTH - 1;
        bool at_end = now.top == 0 || now.top == HEIGHT - 1;

        assert_int_equal(next.n, 1);
        assert_int_equal(next.left, at_side ? before.left : 2 * now.left - before.left);
        assert_int_equal(next.top, at_end ? before.top : 2 * now.top - before.top);
        before = now;
        now = next;
    }
    assert_true(scene_counter(ball, "aborted") > 0);
}

static void a_ball_bounces_off_others(void **state)
{
    g_autoptr(Scene) scene = board_of(state, "none", 1);

    paint(scene, 3, 0, WIDTH - 1, HEIGHT - 1);

    truce_component *ball = add(scene, "ball", "locking=none");

    for (unsigned i = 0; i < 50; i++)
        assert_in_range(after_next_move(scene, ball).left, 0, 2);
    assert_true(scene_counter(ball, "blocked") > 5);
    assert_string_equal(scene->complaints->str, "");
}

static void a_line_moves_whole_or_not_at_all(void **state)
{
    g_autoptr(Scene) scene = board_of(state, "none", 1);

    paint(scene, 3, 2, 3, 2);

    truce_component *line = add(scene, "line", "locking=none length=4");
    Figure now = after_next_move(scene, line);

    for (unsigned i = 0; i < 50; i++) {
        Figure next = after_next_move(scene, line);

        assert_int_equal(next.n, 4);
        assert_int_equal(next.left, next.right);
        assert_int_equal(next.top, now.top);
        assert_int_equal(abs(next.left - now.left), 1);
        assert_int_not_equal(next.left, 3);
        now = next;
    }
    assert_true(scene_counter(line, "blocked") > 5);
}

/* The most squares that the flood covers before it has drained away. */
static Figure high_tide(Scene *scene, truce_component *flood)
{
    Figure most = {0};
    bool draining = false;

    for (Figure now = after_next_move(scene, flood); now.n; now = after_next_move(scene, flood)) {
        if (now.n > most.n) {
            assert_false(draining);
            assert_in_range(now.n - most.n, 1, 4);
            most = now;
        } else {
            draining = true;
        }
    }
    return most;
}

static void a_flood_fills_its_basin_and_starts_afresh(void **state)
{
    g_autoptr(Scene) scene = board_of(state, "none", 1);
    unsigned n_left = 0;

    paint(scene, 2, 0, 2, HEIGHT - 1);

    truce_component *flood = add(scene, "flood", "locking=none");

    for (unsigned i = 0; i < 20; i++) {
        Figure tide = high_tide(scene, flood);

        assert_true(tide.right < 2 || tide.left > 2);
        assert_int_equal(tide.n, (tide.left < 2 ? 2 : 3) * HEIGHT);
        n_left += tide.left < 2;
    }
    assert_in_range(n_left, 1, 19);
}

static void a_flood_keeps_to_its_area(void **state)
{
    g_autoptr(Scene) scene = board_of(state, "none", 1);
    truce_component *flood = add(scene, "flood", "locking=none area=7");

    for (unsigned i = 0; i < 5; i++)
        assert_int_equal(high_tide(scene, flood).n, 7);
}

static void an_actor_on_a_full_board_gives_up(void **state)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autoptr(Scene) scene = board_of(state, "none", 1);

        paint(scene, 0, 0, WIDTH - 1, HEIGHT - 1);

        truce_component *actor = add(scene, shapes[i], "locking=none pause=0 moves=5");

        runtime_run(scene->runtime);
        assert_int_equal(component_outcome(actor), OUTCOME_FINISHED);
        assert_int_equal(scene_counter(actor, "moves"), 0);
        assert_int_equal(scene_counter(actor, "blocked"), ACTOR_PATIENCE);
    }
}

static void an_actor_finishes_on_a_board_of_any_size(void **state)
{
    static const Point sizes[] = {{1, 1}, {1, 9}, {9, 1}, {2, 2}, {MAX_EXTENT, MAX_EXTENT}};
    static const char *const settings[] = {"", "length=16", "area=4096"};

    for (unsigned i = 0; i < G_N_ELEMENTS(sizes); i++)
        for (unsigned j = 0; j < G_N_ELEMENTS(shapes); j++) {
            g_autoptr(Scene) scene =
                scene_new(*state, &(RuntimeOptions){.seed = i},
                          locking_named("waiting-nested-square"), sizes[i].x, sizes[i].y);
            truce_component *actor =
                scene_spawn(scene, shapes[j], NULL,
                            "locking=waiting-nested-square pause=0 moves=30 %s", settings[j]);
            bool has_room = j == 2 || sizes[i].x > 1 || (j == 0 && sizes[i].y > 1);

            scene_connect(scene, actor);
            runtime_run(scene->runtime);
            assert_int_equal(component_outcome(actor), OUTCOME_FINISHED);
            assert_int_equal(scene_counter(actor, "moves"), has_room ? 30 : 1);
            assert_string_equal(scene->complaints->str, "");
        }
}

static void moves_keep_the_pace(void **state)
{
    g_autoptr(Scene) scene = board_of(state, "polling-flat-square", 1);

    add(scene, "ball", "pause=1s moves=10");
    runtime_run(scene->runtime);
    assert_in_range(runtime_now(scene->runtime), 10000000, 10001000);
}

static void a_stopped_actor_finishes_the_move_in_hand(void **state)
{
    for (unsigned steps = 0; steps < 150; steps++) {
        g_autoptr(Scene) scene = board_of(state, "polling-nested-row", 1);
        truce_component *line = add(scene, "line", "locking=polling-nested-row length=3 pause=0");

        after_next_move(scene, line);
        for (unsigned i = 0; i < steps; i++)
            runtime_step(scene->runtime);
        runtime_stop(line);
        while (component_outcome(line) == OUTCOME_RUNNING)
            assert_int_equal(runtime_step(scene->runtime), RUN_GOING);

        Figure figure = figure_of(scene, line);

        assert_int_equal(figure.n, 3);
        assert_int_equal(figure.left, figure.right);
        assert_int_equal(scene_counter(scene->board, "locks"), 0);
    }
}

static void note_request(void *data, const Event *event)
{
    if (signature_from_client(event->signature))
        g_string_append_printf(data, "%s ", event->signature->name);
}

static void each_habit_has_its_own_way_to_move_a_ball(void **state)
{
    static const char *const cases[][2] = {
        {"none", "IsFree Set Set "},
        {"waiting-flat-square", "Lock Lock IsFree Set Set Unlock Unlock "},
        {"polling-flat-field", "Lock IsFree Set Set Unlock "},
        {"polling-nested-field", "Lock Lock IsFree Lock Set Unlock Lock Set Unlock Unlock Unlock "},
        {"layered", "Enter Lock Lock Leave IsFree Set Set Unlock Unlock "},
        {"transactional", "Begin Lock Lock IsFree Set Set Commit "},
    };

    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) said = g_string_new(NULL);
        g_autoptr(Scene) scene = board_of(state, cases[i][0], 1);
        truce_component *ball = scene_spawn(scene, "ball", NULL, "locking=%s", cases[i][0]);

        scene_connect(scene, ball);
        after_next_move(scene, ball);
        runtime_add_sink(scene->runtime, EVENT_BIT(EVENT_MESSAGE), note_request, said);
        after_next_move(scene, ball);
        assert_true(g_str_has_suffix(said->str, cases[i][1]));
    }
}

static void a_refused_actor_lets_go_and_backs_off(void **state)
{
    g_autoptr(Scene) scene = board_of(state, "polling-flat-row", 1);
    Puppet *holder = puppet_new(scene);

    assert_answer(holder, "Lock 3", "Granted");

    truce_component *line = add(scene, "line", "locking=polling-flat-row pause=0 moves=2");

    for (int refusals = 1; refusals <= 30; refusals++) {
        while (scene_counter(line, "refused") < refusals)
            assert_int_equal(runtime_step(scene->runtime), RUN_GOING);
        assert_int_equal(scene_counter(scene->board, "locks"), 1);
    }
    assert_true(runtime_now(scene->runtime) > 100000);
    puppet_die(holder);
    assert_int_equal(scene_counter(line, "moves"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_goes_straight_and_bounces_off_walls),
        cmocka_unit_test(a_ball_bounces_off_others),
        cmocka_unit_test(a_line_moves_whole_or_not_at_all),
        cmocka_unit_test(a_flood_fills_its_basin_and_starts_afresh),
        cmocka_unit_test(a_flood_keeps_to_its_area),
        cmocka_unit_test(an_actor_on_a_full_board_gives_up),
        cmocka_unit_test(an_actor_finishes_on_a_board_of_any_size),
        cmocka_unit_test(moves_keep_the_pace),
        cmocka_unit_test(a_stopped_actor_finishes_the_move_in_hand),
        cmocka_unit_test(each_habit_has_its_own_way_to_move_a_ball),
        cmocka_unit_test(a_refused_actor_lets_go_and_backs_off),
    };

    return cmocka_run_group_tests(tests, repertoire_load, repertoire_free);
}
