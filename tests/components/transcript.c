#include "tests/components/transcript.h"

enum { N_LINES = 150, MOST_FIELDS = 3 };

typedef struct {
    int64_t time;
    const char *who;
    Side side;
    const truce_signature *signature;
    truce_value args[MOST_FIELDS];
} Line;

struct Transcript {
    size_t n_added;
    Line lines[N_LINES];
};

Transcript *transcript_new(void)
{
    return g_new0(Transcript, 1);
}

void transcript_add(Transcript *transcript, int64_t time, const char *who, Side side,
                    const truce_signature *signature, const truce_value *args)
{
    Line *line = &transcript->lines[transcript->n_added++ % N_LINES];

    *line = (Line){time, who, side, signature};
    if (signature)
        tuple_copy(line->args, args, signature->n_fields);
}

static void print_line(const Line *line, GString *out)
{
    g_string_append_printf(out, "%9" G_GINT64_FORMAT "us %-16s %*s", line->time, line->who,
                           line->side == SIDE_SERVER ? 24 : 0, "");
    if (line->signature) {
        g_string_append_printf(out, "%s %s", signature_from_client(line->signature) ? "->" : "<-",
                               line->signature->name);
        tuple_print(out, line->args, line->signature->n_fields);
    } else {
        g_string_append(out, "closed");
    }
    g_string_append_c(out, '\n');
}

void transcript_print(const Transcript *transcript, GString *out)
{
    size_t n = transcript->n_added;

    g_string_append_printf(out, "%28s %-23s %s\n", "", "client's side", "server's side");
    for (size_t i = n > N_LINES ? n - N_LINES : 0; i < n; i++)
        print_line(&transcript->lines[i % N_LINES], out);
}
