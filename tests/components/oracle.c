#include "tests/components/oracle.h"

#include "components/whiteboard/vocabulary.h"
#include "nets/engine/firing.h"
#include "tests/components/shadow.h"
#include "tests/components/tap.h"
#include "tests/components/transcript.h"

typedef uint64_t Squares; /* A bit for each. */

/* An actor, with its link. */
typedef struct {
    truce_component *actor;
    char name[32];
    int64_t number; /* On the whiteboard, once it has joined. */
    bool outsider;
    Marking *markings[2]; /* By Side. */
    Vocabulary vocabulary;

    Squares holds;   /* Until it asks to let go, or dies. */
    Squares touched; /* Those of its holds that the whiteboard has seen it use. */

    unsigned refusals; /* Since its latest action. */

    Word action;     /* Its latest. */
    unsigned square; /* Of that action. */
    uint16_t value;  /* That it writes, or that it should read. */
    bool due;        /* The action has yet to reach the whiteboard. */
    bool wrote;      /* Since its last checkpoint, and not undone. */
    Draft *draft;    /* NULL if it has no transactions. */
} Party;

struct Oracle {
    Scene *scene;
    Mount *mount;
    Vocabulary vocabulary; /* The whiteboard's. */
    unsigned n_parties;
    Party parties[ORACLE_MAX_PARTIES];
    Shadow shadow;
    bool board_was_busy;
    Transcript *transcript;
    Moves moves;
    Trail trail;
    Finding finding;
};

void oracle_accuse(Oracle *oracle, Promise promise, const char *format, ...)
{
    va_list args;

    if (oracle->finding.broken)
        return;

    GString *account = g_string_new(NULL);

    transcript_print(oracle->transcript, account);
    g_string_append_printf(account, "promise %d is broken: ", promise);
    va_start(args, format);
    g_string_append_vprintf(account, format, args);
    va_end(args);
    oracle->finding.broken = promise;
    oracle->finding.account = g_string_free(account, false);
}

static void check_writes(Oracle *oracle, const char *wrong)
{
    if (wrong)
        oracle_accuse(oracle, PROMISE_WRITES, "%s", wrong);
}

/* Markings and holds */

static void fire(Oracle *oracle, const Party *party, Side side, const truce_signature *signature,
                 const truce_value *args)
{
    Marking *marking = party->markings[side];

    transcript_add(oracle->transcript, runtime_now(oracle->scene->runtime), party->name, side,
                   signature, args);
    moves_truncate(&oracle->moves, 0);
    if (firing_find(marking, net_message(marking->net, signature), args, &oracle->moves)) {
        oracle_accuse(oracle, PROMISE_PROTOCOL, "%s does not allow %s on the link of %s",
                      marking->net->protocol.name, signature->name, party->name);
        return;
    }
    firing_apply(marking, moves_get(&oracle->moves, 0), &oracle->trail);
    trail_reset(&oracle->trail);
}

static Squares held_by_token(const Place *place, const truce_value *token)
{
    uint8_t x = place->access.fields[0];
    uint8_t y = place->access.fields[1];
    Squares in_row = x == NET_EVERY ? (1U << SHADOW_WIDTH) - 1 : 1U << token[x].integer;
    Squares squares = 0;

    for (unsigned row = 0; row < SHADOW_HEIGHT; row++)
        if (y == NET_EVERY || token[y].integer == row)
            squares |= in_row << row * SHADOW_WIDTH;
    return squares;
}

static Squares held_in(const Marking *marking)
{
    Squares squares = 0;

    for (unsigned i = 0; i < marking->net->n_holding; i++) {
        const Place *place = marking->net->holding[i];
        const Bag *bag = &marking->bags[place->index];

        if (!place->n_fields && bag->total)
            squares |= held_by_token(place, NULL);
        for (int row = 0; row < bag->n_rows; row++)
            squares |= held_by_token(place, bag_row(bag, row));
    }
    return squares;
}

static void set_holds(Party *party, Squares holds)
{
    party->holds = holds;
    party->touched &= holds;
}

static void compare_holds(Oracle *oracle, const Party *party)
{
    unsigned n_holders = 1;

    for (const Party *other = oracle->parties; other < oracle->parties + oracle->n_parties;
         other++) {
        if (other == party || other->outsider || !other->holds)
            continue;
        n_holders++;
        if (other->holds & party->holds)
            oracle_accuse(oracle, PROMISE_NO_RACE, "%s is granted what %s holds", party->name,
                          other->name);
    }
    oracle->finding.most_holders = MAX(oracle->finding.most_holders, n_holders);
}

/* What an actor says and hears */

static unsigned square_of(const truce_value *args)
{
    return (unsigned)(args[1].integer * SHADOW_WIDTH + args[0].integer);
}

static void follow_request(Party *party, Word word, const truce_value *args)
{
    if (word == WORD_IS_FREE || word == WORD_SET) {
        party->action = word;
        party->square = square_of(args);
        party->value = word == WORD_SET ? (uint16_t)args[2].integer : 0;
        party->due = true;
        party->refusals = 0;
    } else if (word == WORD_UNLOCK) {
        set_holds(party, held_in(party->markings[SIDE_CLIENT]));
    } else if (word == WORD_BEGIN) {
        *party->draft = (Draft){FATE_OPEN};
    } else if (word == WORD_COMMIT || word == WORD_ABORT) {
        party->draft->fate = word == WORD_COMMIT ? FATE_COMMIT : FATE_UNDO;
        party->wrote &= word == WORD_COMMIT;
        set_holds(party, 0);
    }
}

static void follow_answer(Oracle *oracle, Party *party, Word word, const truce_value *args)
{
    if (word == WORD_JOINED) {
        party->number = args[0].integer;
    } else if (word == WORD_GRANTED) {
        set_holds(party, held_in(party->markings[SIDE_CLIENT]));
        if (!party->outsider)
            compare_holds(oracle, party);
    } else if (word == WORD_DENIED && !party->outsider) {
        party->refusals++;
        oracle->finding.most_refusals = MAX(oracle->finding.most_refusals, party->refusals);
    } else if (word == WORD_SQUARE || word == WORD_DONE) {
        party->wrote |= word == WORD_DONE;
        if (party->due)
            check_writes(oracle, "an action is answered that never reached the whiteboard");
        if (word == WORD_SQUARE &&
            (args[1].integer != party->value || args[0].integer != (party->value == 0)))
            check_writes(oracle, "a read gives what the square did not hold");
    } else if (word == WORD_COMMITTED || word == WORD_ABORTED) {
        check_writes(oracle,
                     shadow_settle(&oracle->shadow, scene_squares(oracle->scene), party->draft));
    }
}

static void follow(Oracle *oracle, Party *party, const truce_signature *signature,
                   const truce_value *args)
{
    Word word = vocabulary_word(&party->vocabulary, signature);

    fire(oracle, party, SIDE_CLIENT, signature, args);
    if (signature_from_client(signature))
        follow_request(party, word, args);
    else
        follow_answer(oracle, party, word, args);
}

static void bury(Party *party)
{
    set_holds(party, 0);
    if (party->draft)
        draft_orphan(party->draft);
}

/* What reaches the whiteboard */

static void check_access(Oracle *oracle, Party *party, unsigned square)
{
    Squares bit = (Squares)1 << square;

    for (const Party *other = oracle->parties; other < oracle->parties + oracle->n_parties; other++)
        if (other != party && (party->outsider ? other->touched : other->holds) & bit)
            oracle_accuse(oracle, PROMISE_NO_RACE, "%s touches (%u, %u), which %s holds",
                          party->name, square % SHADOW_WIDTH, square / SHADOW_WIDTH, other->name);
    party->touched |= party->holds & bit;
}

static void follow_action(Oracle *oracle, Party *party, Word word, const truce_value *args)
{
    Shadow *shadow = &oracle->shadow;
    unsigned square = square_of(args);
    uint16_t value = word == WORD_SET ? (uint16_t)args[2].integer : 0;
    bool asked_for =
        party->due && party->action == word && party->square == square && party->value == value;

    check_access(oracle, party, square);
    check_writes(oracle, shadow_touch(shadow, scene_squares(oracle->scene), party->draft, square));
    if (asked_for && word == WORD_SET)
        shadow_write(shadow, party->draft, square, value);
    else if (asked_for)
        party->value = shadow_read(shadow, square);
    else if (word == WORD_SET)
        check_writes(oracle, shadow_write_back(shadow, party->draft, square, value));
    party->due &= !asked_for;
}

/* Where it listens */

static Party *party_of(Oracle *oracle, const truce_component *actor)
{
    for (unsigned i = 0; i < oracle->n_parties; i++)
        if (oracle->parties[i].actor == actor)
            return &oracle->parties[i];
    return NULL;
}

static Party *party_on(Oracle *oracle, int link)
{
    return party_of(oracle, mount_client_on(oracle->mount, link)->component);
}

/* The whiteboard numbers its actors after their links. */
static Party *party_behind(Oracle *oracle, const truce_link *link)
{
    for (unsigned i = 0; i < oracle->n_parties; i++)
        if (oracle->parties[i].number == (int64_t)truce_link_number(link) + 1)
            return &oracle->parties[i];
    return NULL;
}

static void at_joint(void *data, int link, Side side, const truce_signature *signature,
                     const truce_value *args)
{
    if (side == SIDE_CLIENT)
        follow(data, party_on(data, link), signature, args);
    else
        fire(data, party_on(data, link), SIDE_SERVER, signature, args);
}

static void closed_at_joint(void *data, int link, Side side, bool by_joint)
{
    Oracle *oracle = data;
    Party *party = party_on(oracle, link);
    bool at_rest = marking_at_rest(party->markings[side]);

    transcript_add(oracle->transcript, runtime_now(oracle->scene->runtime), party->name, side, NULL,
                   NULL);
    if (side == SIDE_CLIENT) {
        oracle->finding.n_orphans += !by_joint && !at_rest;
        bury(party);
    }
    if (by_joint && !at_rest &&
        (side == SIDE_SERVER || component_outcome(party->actor) != OUTCOME_KILLED))
        oracle_accuse(oracle, PROMISE_CLEAN_UP, "the link of %s is closed in mid-section",
                      party->name);
}

static void reported(void *data, Mount *mount G_GNUC_UNUSED, const Report *report)
{
    if (report->kind == REPORT_DEADLOCK)
        oracle_accuse(data, PROMISE_PROGRESS, "the joint reports a deadlock");
    else if (report->kind >= REPORT_FIRST_FAULT && (report->kind != REPORT_LEFT || report->fatal))
        oracle_accuse(data, PROMISE_PROTOCOL, "the joint reports a fault of kind %d", report->kind);
}

static void at_board(Oracle *oracle, const Event *event)
{
    Party *outsider = party_of(oracle, event->peer);

    oracle->board_was_busy = true;
    if (event->kind == EVENT_CLOSED) {
        if (outsider)
            bury(outsider);
        return;
    }
    if (outsider)
        follow(oracle, outsider, event->signature, event->args);

    Word word = vocabulary_word(&oracle->vocabulary, event->signature);

    if (word == WORD_IS_FREE || word == WORD_SET)
        follow_action(oracle, party_behind(oracle, event->link), word, event->args);
}

static void at_actor(Oracle *oracle, Party *party, const Event *event)
{
    if (event->kind == EVENT_MESSAGE && party->outsider)
        follow(oracle, party, event->signature, event->args);
    if (event->kind == EVENT_CHECKPOINT) {
        if (!party->wrote)
            check_writes(oracle, "a checkpoint comes with no move");
        party->wrote = false;
    }
}

static void in_runtime(void *data, const Event *event)
{
    Oracle *oracle = data;
    Party *party = party_of(oracle, event->component);

    if (party)
        at_actor(oracle, party, event);
    else if (event->component == oracle->scene->board)
        at_board(oracle, event);
}

Oracle *oracle_new(Scene *scene, Joint *joint)
{
    Oracle *oracle = g_new0(Oracle, 1);
    MountSpec spec = {
        .identity = {.name = "joint"},
        .joint = tap_new(joint, (TapListener){at_joint, closed_at_joint, oracle}),
        .server = {scene->board},
        .protocol = &scene->net->protocol,
        .observer = {.report = reported, .data = oracle},
    };

    oracle->scene = scene;
    oracle->mount = mount_spawn(scene->runtime, &spec);
    oracle->transcript = transcript_new();
    vocabulary_init(&oracle->vocabulary, spec.protocol);
    runtime_add_sink(scene->runtime,
                     EVENT_BIT(EVENT_MESSAGE) | EVENT_BIT(EVENT_CLOSED) |
                         EVENT_BIT(EVENT_CHECKPOINT),
                     in_runtime, oracle);
    return oracle;
}

void oracle_free(Oracle *oracle)
{
    for (unsigned i = 0; i < oracle->n_parties; i++) {
        marking_free(oracle->parties[i].markings[SIDE_CLIENT]);
        marking_free(oracle->parties[i].markings[SIDE_SERVER]);
        g_free(oracle->parties[i].draft);
    }
    moves_clear(&oracle->moves);
    trail_clear(&oracle->trail);
    g_free(oracle->transcript);
    g_free(oracle->finding.account);
    g_free(oracle);
}

Mount *oracle_mount(const Oracle *oracle)
{
    return oracle->mount;
}

void oracle_watch(Oracle *oracle, truce_component *actor, const Net *net, bool outsider)
{
    Party *party = &oracle->parties[oracle->n_parties++];

    party->actor = actor;
    party->outsider = outsider;
    party->markings[SIDE_CLIENT] = marking_new(net);
    party->markings[SIDE_SERVER] = marking_new(oracle->scene->net);
    if (truce_protocol_find(&net->protocol, "Abort"))
        party->draft = g_new0(Draft, 1);
    vocabulary_init(&party->vocabulary, &net->protocol);
    g_snprintf(party->name, sizeof party->name, "%s%s#%u", outsider ? "outside " : "",
               component_identity(actor).name, oracle->n_parties);
}

bool oracle_check_step(Oracle *oracle)
{
    if (oracle->board_was_busy) {
        oracle->board_was_busy = false;
        check_writes(oracle, shadow_compare(&oracle->shadow, scene_squares(oracle->scene)));
        if (scene_counter(oracle->scene->board, "expelled"))
            oracle_accuse(oracle, PROMISE_PROTOCOL, "%s", oracle->scene->complaints->str);
    }
    return !oracle->finding.broken;
}

void oracle_check_end(Oracle *oracle)
{
    truce_component *board = oracle->scene->board;

    for (const Party *party = oracle->parties; party < oracle->parties + oracle->n_parties;
         party++) {
        if (component_outcome(party->actor) == OUTCOME_RUNNING)
            oracle_accuse(oracle, PROMISE_PROGRESS, "%s waits for ever", party->name);
        else if (party->draft)
            check_writes(
                oracle, shadow_settle(&oracle->shadow, scene_squares(oracle->scene), party->draft));
    }
    if (!mount_is_empty(oracle->mount) || scene_counter(board, "actors") ||
        scene_counter(board, "locks"))
        oracle_accuse(oracle, PROMISE_CLEAN_UP, "a link or a lock is left behind");
}

Finding oracle_finding(const Oracle *oracle)
{
    Finding finding = oracle->finding;

    finding.account = g_strdup(finding.account);
    finding.n_tramples = scene_counter(oracle->scene->board, "tramples");
    return finding;
}
