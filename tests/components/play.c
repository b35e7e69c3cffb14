#include "tests/components/play.h"

#include "adaptors/adaptor.h"
#include "adaptors/monitor/monitor.h"
#include "components/actors/actor.h"
#include "tests/components/shadow.h"
#include "tests/test.h"

enum {
    MOVES = 10,
    MOST_STEPS = 2000000,
    MOST_REFUSALS = 100, /* In a row, before a client counts as starved. */
    OUTSIDER = PLAY_ACTORS,
    OUTSIDER_PATIENCE = 200000, /* Microseconds. */
};

/* Behind an adaptor the endless ones go on until the rest have finished, which shows that those are
 * not starved. Nothing promises that to a client that polls the whiteboard itself. */
typedef struct {
    const char *shape, *settings;
    bool endless;
} Part;

static const Part usual_cast[PLAY_ACTORS + 1] = {
    {"ball", ""},       {"line", "length=3"},       {"flood", "area=5"},
    {"ball", "", true}, {"line", "length=2", true}, [OUTSIDER] = {"ball", ""},
};

/* The line needs every row at once, and the others never pause. */
static const Part pushy_cast[PLAY_ACTORS + 1] = {
    {"line", "length=6"},      {"ball", "pause=0", true}, {"ball", "pause=0", true},
    {"ball", "pause=0", true}, {"ball", "pause=0", true}, [OUTSIDER] = {"ball", ""},
};

typedef struct {
    truce_component *actor; /* NULL if the play has no outsider. */
    unsigned moves;         /* That it has to make, or 0. */
    Alarm *death;
    unsigned doomed_after; /* So many more messages, or 0. */
} Player;

typedef struct {
    const Play *play;
    GRand *random;
    int64_t max_delay;
    Scene *scene;
    Oracle *oracle;
    Player players[PLAY_ACTORS + 1];
    Alarm *outsider_stalls; /* Or NULL. */
    bool ending;
} Performance;

static unsigned roll(const Performance *performance, unsigned n)
{
    return g_rand_int(performance->random) % n;
}

/* Setting up */

static Joint *make_joint(const Repertoire *repertoire, const Play *play, unsigned *kinds)
{
    g_autoptr(GError) error = NULL;
    const Net *clients[PLAY_ACTORS];
    JointSpec spec = {
        .where = repertoire->nets[play->board]->where,
        .server = repertoire->nets[play->board],
        .clients = clients,
        .serial = play->joining == JOINED_SERIALLY,
    };

    for (unsigned i = 0; i < PLAY_ACTORS; i++) {
        const Net *net = repertoire->nets[play->habits[i]];

        for (kinds[i] = 0; kinds[i] < spec.n_clients && clients[kinds[i]] != net;)
            kinds[i]++;
        if (kinds[i] == spec.n_clients)
            clients[spec.n_clients++] = net;
    }

    Joint *joint = (play->joining == JOINED_DIRECTLY ? monitor_new : adaptor_new)(&spec, &error);

    if (!joint)
        fail_msg("%s", error->message);
    return joint;
}

static void kill_player(void *data)
{
    const Player *player = data;

    runtime_kill(player->actor);
}

static truce_component *add_player(Performance *performance, unsigned part, unsigned habit)
{
    const Part *cast = performance->play->pushy ? pushy_cast : usual_cast;
    Player *player = &performance->players[part];

    player->moves = cast[part].endless && performance->play->joining != JOINED_DIRECTLY ? 0 : MOVES;
    player->actor = scene_spawn(performance->scene, cast[part].shape, player,
                                "locking=%s pause=%uus moves=%u %s", locking_names[habit],
                                roll(performance, 3) ? 0 : roll(performance, 500), player->moves,
                                cast[part].settings);
    player->death = runtime_add_alarm(performance->scene->runtime, kill_player, player);
    return player->actor;
}

static void add_outsider(Performance *performance)
{
    Scene *scene = performance->scene;
    truce_component *actor = add_player(performance, OUTSIDER, performance->play->board);

    oracle_watch(performance->oracle, actor, scene->net, true);
    scene_connect(scene, actor);

    /* It can close a cycle of waiting, which no adaptor could prevent. It is then killed, and the
     * others must go on. */
    if (locking_can_deadlock(performance->play->board))
        performance->outsider_stalls =
            runtime_add_alarm(scene->runtime, kill_player, &performance->players[OUTSIDER]);
}

static void doom_players(Performance *performance)
{
    unsigned first = roll(performance, PLAY_ACTORS);
    unsigned second = (first + 1 + roll(performance, PLAY_ACTORS - 1)) % PLAY_ACTORS;

    performance->players[first].doomed_after = 1 + roll(performance, 30);
    performance->players[second].doomed_after = 1 + roll(performance, 100);
    performance->players[OUTSIDER].doomed_after = roll(performance, 300);
}

/* Running */

static void count_down(void *data, const Event *event)
{
    Performance *performance = data;
    Player *player = component_identity(event->component).tag;

    if (!player)
        return;
    if (player->doomed_after && --player->doomed_after == 0)
        alarm_set(player->death, roll(performance, 3 * (unsigned)performance->max_delay + 3));
    if (player == &performance->players[OUTSIDER] && performance->outsider_stalls)
        alarm_set(performance->outsider_stalls, OUTSIDER_PATIENCE);
}

static bool is_running(const Player *player)
{
    return player->actor && component_outcome(player->actor) == OUTCOME_RUNNING;
}

static void end_when_the_moves_are_made(void *data, const Event *event G_GNUC_UNUSED)
{
    Performance *performance = data;

    for (unsigned i = 0; i < PLAY_ACTORS; i++)
        if (performance->ending ||
            (performance->players[i].moves && is_running(&performance->players[i])))
            return;
    performance->ending = true;
    if (roll(performance, 2))
        mount_wind_down(oracle_mount(performance->oracle));
    else
        for (unsigned i = 0; i < PLAY_ACTORS; i++)
            runtime_stop(performance->players[i].actor);
}

static void perform(Performance *performance)
{
    Player *outsider = &performance->players[OUTSIDER];

    for (unsigned steps = 0; oracle_check_step(performance->oracle); steps++) {
        if (steps == MOST_STEPS)
            oracle_accuse(performance->oracle, PROMISE_PROGRESS, "the run does not end");
        if (runtime_step(performance->scene->runtime) == RUN_GOING)
            continue;
        if (!performance->outsider_stalls || !is_running(outsider))
            break;
        kill_player(outsider);
    }
    oracle_check_end(performance->oracle);
}

/* Judging */

static void check_moves(const Performance *performance)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(performance->players); i++) {
        truce_component *actor = performance->players[i].actor;

        if (!actor || component_outcome(actor) == OUTCOME_KILLED)
            continue;

        bool hemmed_in = scene_counter(actor, "blocked") >= ACTOR_PATIENCE;

        if (scene_counter(actor, "moves") < performance->players[i].moves && !hemmed_in)
            oracle_accuse(performance->oracle, PROMISE_PROGRESS, "%s#%u has not made its moves",
                          component_identity(actor).name, i + 1);
    }
}

/* An actor with no locking can trample through any joint, since each of its actions stands alone.
 */
static void check_complaints(const Performance *performance)
{
    const Scene *scene = performance->scene;

    for (unsigned i = 0; i < PLAY_ACTORS; i++)
        if (lockings[performance->play->habits[i]].span == SPAN_NOTHING)
            return;
    if (scene->complaints->len)
        oracle_accuse(performance->oracle, PROMISE_NO_RACE, "%s", scene->complaints->str);
}

static void check_turns(const Performance *performance)
{
    const Play *play = performance->play;
    Finding finding = oracle_finding(performance->oracle);

    g_free(finding.account);
    if (play->joining != JOINED_DIRECTLY && !play->outsider &&
        finding.most_refusals > MOST_REFUSALS)
        oracle_accuse(performance->oracle, PROMISE_PROGRESS,
                      "a client is refused %u times in a row", finding.most_refusals);
    if (play->joining == JOINED_SERIALLY && finding.most_holders > 1)
        oracle_accuse(performance->oracle, PROMISE_NO_RACE, "a serial adaptor admits two at once");
}

static char *with_description(char *account, const Play *play)
{
    static const char *const joinings[] = {"directly", "by an adaptor", "by a serial adaptor"};
    GString *text = g_string_new(account);

    g_free(account);
    g_string_append_printf(text, "\nseed %u: a %s whiteboard%s%s%s, joined %s to", play->seed,
                           locking_names[play->board], play->outsider ? ", with an outsider" : "",
                           play->deaths ? ", with deaths" : "",
                           play->pushy ? ", with pushy actors" : "", joinings[play->joining]);
    for (unsigned i = 0; i < PLAY_ACTORS; i++)
        g_string_append_printf(text, " %s", locking_names[play->habits[i]]);
    return g_string_free(text, false);
}

static void set_up(Performance *performance, const Repertoire *repertoire)
{
    static const int64_t delays[] = {0, 5, 50, 500};
    const Play *play = performance->play;
    RuntimeOptions options = {.seed = play->seed};
    unsigned kinds[PLAY_ACTORS];

    options.max_delay = performance->max_delay = delays[roll(performance, G_N_ELEMENTS(delays))];

    Scene *scene = scene_new(repertoire, &options, play->board, SHADOW_WIDTH, SHADOW_HEIGHT);

    performance->scene = scene;
    performance->oracle = oracle_new(scene, make_joint(repertoire, play, kinds));
    for (unsigned i = 0; i < PLAY_ACTORS; i++) {
        const Net *net = repertoire->nets[play->habits[i]];
        truce_component *actor = add_player(performance, i, play->habits[i]);

        oracle_watch(performance->oracle, actor, net, false);
        mount_add_client(oracle_mount(performance->oracle), (Endpoint){actor}, kinds[i],
                         &net->protocol);
    }
    if (play->outsider)
        add_outsider(performance);
    if (play->deaths)
        doom_players(performance);
    runtime_add_sink(scene->runtime, EVENT_BIT(EVENT_MESSAGE), count_down, performance);
    runtime_add_sink(scene->runtime, EVENT_BIT(EVENT_ENDED), end_when_the_moves_are_made,
                     performance);
}

Finding play_run(const Repertoire *repertoire, const Play *play)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(play->seed);
    Performance performance = {.play = play, .random = random};

    set_up(&performance, repertoire);
    perform(&performance);
    check_moves(&performance);
    check_complaints(&performance);
    check_turns(&performance);

    Finding finding = oracle_finding(performance.oracle);

    if (finding.broken)
        finding.account = with_description(finding.account, play);
    scene_free(performance.scene);
    oracle_free(performance.oracle);
    return finding;
}

Finding play_run_well(const Repertoire *repertoire, const Play *play)
{
    Finding finding = play_run(repertoire, play);

    if (finding.broken) {
        g_printerr("%s\n", finding.account);
        g_free(finding.account);
        fail_msg("promise %d is broken", finding.broken);
    }
    return finding;
}

Play play_of(unsigned habit, unsigned board, Joining joining, uint32_t seed)
{
    Play play = {.seed = seed, .joining = joining, .board = board};

    for (unsigned i = 0; i < PLAY_ACTORS; i++)
        play.habits[i] = habit;
    return play;
}

unsigned play_rounds(void)
{
    const char *text = g_getenv("TRUCE_SEEDS");
    guint64 rounds = 1;

    if (text && !g_ascii_string_to_unsigned(text, 10, 1, 1000000, &rounds, NULL))
        fail_msg("TRUCE_SEEDS must be a number from 1 to 1000000, not \"%s\"", text);
    return (unsigned)rounds;
}
