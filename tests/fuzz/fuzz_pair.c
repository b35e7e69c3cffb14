/* Any net that parses gets a verdict: as a protocol, and as the client of itself and of others. */
#include "adaptors/adaptor.h"
#include "adaptors/check/conflict.h"
#include "adaptors/check/protocol.h"
#include "tests/fuzz/fuzz.h"

/* Two for each of the vocabularies that most seeds have. */
static const char *const servers[] = {
    "builtin:whiteboard/polling-flat-square.l2net",
    "builtin:whiteboard/waiting-nested-row.l2net",
    FUZZ_SCRATCH "/try_flat.l2net",
    FUZZ_SCRATCH "/transaction.l2net",
};

static void judge_pair(const Net *client, const Net *server)
{
    JointSpec spec = {.where = client->where, .server = server, .clients = &client, .n_clients = 1};
    g_autoptr(GError) error = NULL;
    g_autoptr(Conflict) conflict = conflict_find(&spec, 0, &error);

    fuzz_check_outcome(conflict, error);
    if (conflict && client == server)
        g_assert_cmpint(conflict->kind, <=, CONFLICT_MAY_DEADLOCK);

    g_autoptr(GError) refusal = NULL;
    g_autoptr(Joint) adaptor = adaptor_new(&spec, &refusal);
    fuzz_check_outcome(adaptor, refusal);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Net) net = fuzz_net(data, size, NULL);
    if (!net)
        return 0;

    g_autoptr(GError) error = NULL;
    bool sound = protocol_check(net, &error);
    fuzz_check_outcome(sound, error);
    if (!sound)
        return 0;

    judge_pair(net, net);
    for (size_t i = 0; i < G_N_ELEMENTS(servers); i++) {
        g_autoptr(Net) server = net_load(servers[i], fuzz_read, &error);
        g_assert_no_error(error);
        judge_pair(net, server);
    }
    return 0;
}
