/* A plugin for either end of kinds.l2net, in C and C++ alike. Each end prints what it gets. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "kinds.h"

typedef struct {
    truce_component *self;
    bool serves;
    int64_t first_status;
    const char *note;
    kinds_client client;
    kinds_server server;
} End;

static void on_echo(void *state, kinds_server end, kinds_Echo echo)
{
    kinds_Status status = {.unix_ = echo.message,
                           .end = echo.EOF_,
                           .args = echo.errno_,
                           .int64_t_ = echo.class_,
                           .signature = echo.int_};
    kinds_Noted noted = {.note = truce_span_of(((End *)state)->note)};

    if (echo.errno_)
        kinds_send_Noted(end, noted);
    kinds_send_Status(end, status);
}

static void on_small_return(void *state, kinds_server end)
{
    (void)state, (void)end;
    fputs("return\n", stderr);
}

static void on_capital_return(void *state, kinds_server end)
{
    (void)state, (void)end;
    fputs("Return\n", stderr);
}

static void on_noted(void *state, kinds_client end, kinds_Noted noted)
{
    (void)state, (void)end;
    fprintf(stderr, "%s\n", noted.note.text);
}

static void on_status(void *state, kinds_client end, kinds_Status status)
{
    kinds_Echo echo = {.int_ = INT64_MAX,
                       .class_ = kinds_Small_MAX,
                       .errno_ = false,
                       .EOF_ = {NULL, 0},
                       .message = kinds_Status_default};

    (void)state;
    fprintf(stderr, "%d '%s' %zu %d %" PRId64 " %" PRId64 "\n", (int)status.unix_, status.end.text,
            status.end.length, status.args, status.int64_t_, status.signature);
    if (status.args) {
        kinds_send_Echo(end, echo);
        return;
    }
    kinds_send_Return(end);
    kinds_send_return(end);
    truce_finish(end.self);
}

static void *create(truce_component *self, const truce_setting *settings)
{
    End *end = (End *)calloc(1, sizeof *end);

    end->self = self;
    end->serves = settings[0].number;
    end->first_status = settings[1].number;
    end->note = settings[2].text;
    return end;
}

static void opened(void *state, truce_link *link)
{
    End *end = (End *)state;
    kinds_Echo echo = {.int_ = INT64_MIN,
                       .class_ = kinds_Small_MIN,
                       .errno_ = true,
                       .EOF_ = {"grüß dich", 6},
                       .message = (kinds_Status_enum)end->first_status};

    if (end->serves) {
        end->server = kinds_server_open(end->self, link);
        return;
    }
    end->client = kinds_client_open(end->self, link);
    kinds_send_Echo(end->client, echo);
}

static void message(void *state, truce_link *link, const truce_signature *signature,
                    const truce_value *args)
{
    static const kinds_client_handlers client = {.on_Status = on_status, .on_Noted = on_noted};
    static const kinds_server_handlers server = {
        .on_Echo = on_echo, .on_return = on_small_return, .on_Return = on_capital_return};
    End *end = (End *)state;

    (void)link;
    if (end->serves)
        kinds_server_receive(end->server, &server, end, signature, args);
    else
        kinds_client_receive(end->client, &client, end, signature, args);
}

static const truce_key keys[] = {
    {.name = "serves", .kind = TRUCE_KEY_BOOL, .preset = "false"},
    {.name = "status", .kind = TRUCE_KEY_INT, .high = 3, .preset = "2"},
    {.name = "note", .kind = TRUCE_KEY_TEXT, .preset = "[1.0, 1e400]"},
};

const truce_component_type truce_plugin = {
    .version = TRUCE_VERSION,
    .name = "ends",
    .n_keys = 3,
    .keys = keys,
    .create = create,
    .opened = opened,
    .message = message,
    .destroy = free,
};
