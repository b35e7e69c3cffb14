#include "tests/adaptors/ledger.h"

typedef struct {
    int owner, cell;
    enum { PENDING, STANDS, UNDONE } fate;
    bool carried_out, rolled_back, seen_by_others;
} Write;

/* Write number n has the value n + 1; every cell starts at 0. */
static Write *write_of(const Ledger *ledger, int64_t value)
{
    return &g_array_index(ledger->writes, Write, value - 1);
}

void ledger_init(Ledger *ledger)
{
    ledger->writes = g_array_new(FALSE, FALSE, sizeof(Write));
    ledger->order = g_array_new(FALSE, FALSE, sizeof(int64_t));
}

void ledger_clear(Ledger *ledger)
{
    g_array_unref(ledger->writes);
    g_array_unref(ledger->order);
}

int64_t ledger_new_write(Ledger *ledger, int owner, int cell)
{
    Write write = {owner, cell, PENDING};

    g_array_append_val(ledger->writes, write);
    return ledger->writes->len;
}

void ledger_carried_out(Ledger *ledger, int64_t value)
{
    if (!value || write_of(ledger, value)->carried_out)
        return;
    write_of(ledger, value)->carried_out = true;
    g_array_append_val(ledger->order, value);
}

void ledger_settle(Ledger *ledger, int owner, bool undone)
{
    for (int64_t value = 1; value <= ledger->writes->len; value++) {
        Write *write = write_of(ledger, value);
        if (write->owner == owner && write->fate == PENDING)
            write->fate = undone ? UNDONE : STANDS;
    }
}

void ledger_roll_back(Ledger *ledger, int owner, unsigned first)
{
    for (unsigned i = first; i < ledger->order->len; i++) {
        Write *write = write_of(ledger, g_array_index(ledger->order, int64_t, i));
        write->rolled_back |= write->owner == owner;
    }
}

bool ledger_has_lost_write(const Ledger *ledger)
{
    for (int64_t value = 1; value <= ledger->writes->len; value++)
        if (write_of(ledger, value)->rolled_back && write_of(ledger, value)->fate == STANDS)
            return true;
    return false;
}

const char *ledger_read(Ledger *ledger, int reader, int cell, int64_t value)
{
    if (!value)
        return NULL;

    Write *write = write_of(ledger, value);
    write->seen_by_others |= write->owner != reader;
    if (write->cell != cell)
        return "a value turned up in the wrong cell";
    return write->fate == UNDONE ? "a write was read after it was undone" : NULL;
}

const char *ledger_audit(const Ledger *ledger, const int64_t cells[LEDGER_CELLS])
{
    int64_t expected[LEDGER_CELLS] = {0};

    for (unsigned i = 0; i < ledger->order->len; i++) {
        int64_t value = g_array_index(ledger->order, int64_t, i);
        const Write *write = write_of(ledger, value);
        bool is_gone = write->fate == UNDONE || write->rolled_back;
        if (is_gone && write->seen_by_others)
            return "another saw a write that was then undone";
        if (!is_gone)
            expected[write->cell] = value;
    }
    for (int cell = 0; cell < LEDGER_CELLS; cell++)
        if (cells[cell] != expected[cell])
            return "a cell does not end with the last write that stands";
    return NULL;
}
