#include "components/whiteboard/whiteboard.h"

#include "components/whiteboard/locks.h"
#include "components/whiteboard/vocabulary.h"

/* The gate of the layered locking is one more lock, for which clients wait. */
enum { GATE = MAX_EXTENT * MAX_EXTENT };

typedef struct {
    Holder holder; /* First, so that a holder is its client. */
    truce_link *link;
    Vocabulary vocabulary;
    uint16_t number;
    bool framed; /* Inside the gate, or in a transaction. */
} Client;

typedef struct {
    truce_component *self;
    const Locking *locking;
    unsigned width, height;
    uint16_t *squares;
    Locks locks;
    int64_t n_clients, n_writes, n_tramples, n_expelled;
} Whiteboard;

static void answer(const Client *client, Word word, const truce_value *args)
{
    truce_send(client->link, vocabulary_signature(&client->vocabulary, word), args);
}

/* The work */

/* NULL off the board. */
static uint16_t *square_at(const Whiteboard *board, Point at)
{
    if ((unsigned)at.x >= board->width || (unsigned)at.y >= board->height)
        return NULL;
    return &board->squares[(size_t)at.y * board->width + (size_t)at.x];
}

static void join(const Whiteboard *board, const Client *client)
{
    truce_value args[] = {truce_int(client->number), truce_int(board->width),
                          truce_int(board->height)};

    answer(client, WORD_JOINED, args);
}

static void read_square(const Whiteboard *board, const Client *client, Point at)
{
    const uint16_t *square = square_at(board, at);
    truce_value args[] = {truce_bool(square && !*square), truce_int(square ? *square : 0)};

    answer(client, WORD_SQUARE, args);
}

static void write_square(Whiteboard *board, const Client *client, Point at, uint16_t owner)
{
    uint16_t *square = square_at(board, at);

    if (square && *square != owner) {
        if (*square && *square != client->number) {
            board->n_tramples++;
            truce_complain(board->self, "actor %u trampled actor %u at (%d, %d)", client->number,
                           *square, at.x, at.y);
        }
        *square = owner;
        board->n_writes++;
    }
    answer(client, WORD_DONE, NULL);
}

/* Locking */

/* Of a lock by square. */
static uint16_t *square_under(const Whiteboard *board, const Lock *lock)
{
    return square_at(board,
                     (Point){(int16_t)(lock->key % MAX_EXTENT), (int16_t)(lock->key / MAX_EXTENT)});
}

/* Tells the client that has just come by a lock. */
static void grant(const Whiteboard *board, Lock *lock)
{
    Client *client = (Client *)lock->holder;

    /* Nobody else writes a held square, so its value now is all that a rollback needs. */
    if (board->locking->frame == FRAME_TRANSACTION) {
        const uint16_t *square = square_under(board, lock);

        lock->saved = square ? *square : 0;
    }
    if (lock->key == GATE)
        client->framed = true;
    answer(client, lock->key == GATE ? WORD_ENTERED : WORD_GRANTED, NULL);
}

static void acquire(Whiteboard *board, Client *client, uint32_t key)
{
    Lock *lock = locks_find(&board->locks, key);

    if (!lock) {
        grant(board, locks_take(&board->locks, key, &client->holder));
    } else if (lock->holder == &client->holder) {
        lock->depth++;
        answer(client, WORD_GRANTED, NULL);
    } else if (board->locking->waits || key == GATE) {
        locks_await(lock, &client->holder);
    } else {
        answer(client, WORD_DENIED, NULL);
    }
}

static void pass_on(Whiteboard *board, Lock *lock)
{
    if (locks_release(&board->locks, lock))
        grant(board, lock);
}

static void release_once(Whiteboard *board, uint32_t key)
{
    Lock *lock = locks_find(&board->locks, key);

    if (--lock->depth == 0)
        pass_on(board, lock);
}

static void release_all(Whiteboard *board, Client *client)
{
    while (client->holder.held.head)
        pass_on(board, client->holder.held.head->data);
    client->framed = false;
}

static void roll_back(Whiteboard *board, const Client *client)
{
    for (const GList *entry = client->holder.held.head; entry; entry = entry->next) {
        const Lock *lock = entry->data;
        uint16_t *square = square_under(board, lock);

        if (square)
            *square = lock->saved;
    }
}

/* The protocol */

static bool holds(const Whiteboard *board, const Client *client, Point at)
{
    const Lock *lock = locks_find(&board->locks, locking_key(board->locking, at));

    return lock && lock->holder == &client->holder;
}

/* Why the net does not allow this message now, or NULL if it does. */
static const char *objection(const Whiteboard *board, const Client *client, Word word, Point at)
{
    const Locking *locking = board->locking;
    bool gated = locking->frame == FRAME_GATE;
    const char *outside = gated ? "outside the gate" : "outside a transaction";

    if (client->holder.awaited)
        return "while its last request was still waiting";
    if (gated && client->framed && word != WORD_LOCK && word != WORD_LEAVE)
        return "inside the gate";

    switch (word) {
    case WORD_JOIN:
    case WORD_ENTER:
        return NULL;
    case WORD_BEGIN:
        return client->framed ? "inside a transaction" : NULL;
    case WORD_LEAVE:
    case WORD_COMMIT:
    case WORD_ABORT:
        return client->framed ? NULL : outside;
    case WORD_LOCK:
        if (locking->frame != FRAME_NONE && !client->framed)
            return outside;
        return !locking->nests && holds(board, client, at) ? "for a lock that it holds" : NULL;
    case WORD_IS_FREE:
    case WORD_SET:
    case WORD_UNLOCK:
        return locking->span == SPAN_NOTHING || holds(board, client, at) ? NULL
                                                                         : "without the lock";
    default:
        return "as if it were the whiteboard";
    }
}

static void serve_request(Whiteboard *board, Client *client, Word word, uint32_t key)
{
    switch (word) {
    case WORD_LOCK:
        acquire(board, client, key);
        break;
    case WORD_UNLOCK:
        release_once(board, key);
        answer(client, WORD_RELEASED, NULL);
        break;
    case WORD_ENTER:
        acquire(board, client, GATE);
        break;
    case WORD_LEAVE:
        client->framed = false;
        release_once(board, GATE);
        answer(client, WORD_LEFT, NULL);
        break;
    case WORD_BEGIN:
        client->framed = true;
        answer(client, WORD_BEGUN, NULL);
        break;
    case WORD_COMMIT:
        release_all(board, client);
        answer(client, WORD_COMMITTED, NULL);
        break;
    case WORD_ABORT:
        roll_back(board, client);
        release_all(board, client);
        answer(client, WORD_ABORTED, NULL);
        break;
    default:
        g_assert_not_reached();
    }
}

/* The component */

enum { KEY_LOCKING, KEY_WIDTH, KEY_HEIGHT, N_KEYS };

static const truce_key keys[N_KEYS] = {
    [KEY_LOCKING] = LOCKING_KEY("How its squares are locked."),
    [KEY_WIDTH] = {.name = "width",
                   .kind = TRUCE_KEY_INT,
                   .low = 1,
                   .high = MAX_EXTENT,
                   .preset = "32",
                   .help = "Squares in a row."},
    [KEY_HEIGHT] = {.name = "height",
                    .kind = TRUCE_KEY_INT,
                    .low = 1,
                    .high = MAX_EXTENT,
                    .preset = "32",
                    .help = "Squares in a column."},
};

static unsigned whiteboard_ports(const truce_setting *settings, truce_port ports[TRUCE_MAX_PORTS])
{
    ports[0] = (truce_port){
        .name = "board", .provides = true, .net = lockings[settings[KEY_LOCKING].number].net};
    return 1;
}

static void *whiteboard_create(truce_component *self, const truce_setting *settings)
{
    Whiteboard *board = g_new0(Whiteboard, 1);

    board->self = self;
    board->locking = &lockings[settings[KEY_LOCKING].number];
    board->width = (unsigned)settings[KEY_WIDTH].number;
    board->height = (unsigned)settings[KEY_HEIGHT].number;
    board->squares = g_new0(uint16_t, (size_t)board->width * board->height);
    locks_init(&board->locks);
    return board;
}

static void whiteboard_opened(void *state, truce_link *link)
{
    Whiteboard *board = state;
    Client *client = g_new0(Client, 1);

    client->link = link;
    client->number = (uint16_t)(truce_link_number(link) % UINT16_MAX + 1);
    vocabulary_init(&client->vocabulary, truce_link_protocol(link));
    truce_link_set_data(link, client);
    board->n_clients++;
}

static void whiteboard_message(void *state, truce_link *link, const truce_signature *signature,
                               const truce_value *args)
{
    Whiteboard *board = state;
    Client *client = truce_link_data(link);
    Word word = vocabulary_word(&client->vocabulary, signature);
    Point at = vocabulary_point(signature, args);
    const char *why_not = objection(board, client, word, at);

    if (why_not) {
        board->n_expelled++;
        truce_complain(board->self, "actor %u sent %s %s, so its link is closed", client->number,
                       signature->name, why_not);
        truce_close(link);
    } else if (word == WORD_IS_FREE) {
        read_square(board, client, at);
    } else if (word == WORD_SET) {
        write_square(board, client, at, (uint16_t)args[2].integer);
    } else if (word == WORD_JOIN) {
        join(board, client);
    } else {
        serve_request(board, client, word, locking_key(board->locking, at));
    }
}

/* What the client drew stays: wiping it would be a write that holds no lock. */
static void whiteboard_closed(void *state, truce_link *link)
{
    Whiteboard *board = state;
    g_autofree Client *client = truce_link_data(link);

    if (client->holder.awaited)
        locks_stop_waiting(&client->holder);
    if (board->locking->frame == FRAME_TRANSACTION)
        roll_back(board, client);
    release_all(board, client);
    board->n_clients--;
}

static void whiteboard_snapshot(void *state, truce_snapshot *snapshot)
{
    const Whiteboard *board = state;

    *snapshot = (truce_snapshot){
        .width = board->width,
        .height = board->height,
        .cells = board->squares,
        .n_counters = 5,
        .counters = {{"actors", board->n_clients},
                     {"locks", board->locks.n_held},
                     {"writes", board->n_writes},
                     {"tramples", board->n_tramples},
                     {"expelled", board->n_expelled}},
    };
}

static void whiteboard_destroy(void *state)
{
    g_autofree Whiteboard *board = state;

    locks_clear(&board->locks);
    g_free(board->squares);
}

const truce_component_type whiteboard_type = {
    .version = TRUCE_VERSION,
    .name = "whiteboard",
    .summary = "A grid of squares that actors draw on.",
    .n_keys = N_KEYS,
    .keys = keys,
    .ports = whiteboard_ports,
    .create = whiteboard_create,
    .opened = whiteboard_opened,
    .message = whiteboard_message,
    .closed = whiteboard_closed,
    .snapshot = whiteboard_snapshot,
    .destroy = whiteboard_destroy,
};
