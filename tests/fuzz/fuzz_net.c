/* Any bytes are a net or a clear error, and the same one when saved as Windows editors do. */
#include "tests/fuzz/fuzz.h"

static Net *parse_as_saved_on_windows(const Source *source, GError **error)
{
    g_autoptr(GString) text = g_string_new(source->text);

    g_string_replace(text, "\n", "\r\n", 0);
    g_string_prepend(text, "\xef\xbb\xbf");
    return fuzz_net((const uint8_t *)text->str, text->len, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Net) net = fuzz_net(data, size, &error);

    fuzz_check_outcome(net, error);

    g_autoptr(Source) source = fuzz_source("input.l2net", data, size, NULL);
    if (!source)
        return 0;

    g_autoptr(GError) twin_error = NULL;
    g_autoptr(Net) twin = parse_as_saved_on_windows(source, &twin_error);
    g_assert_cmpstr(error ? error->message : NULL, ==, twin_error ? twin_error->message : NULL);
    if (net) {
        g_assert_cmpuint(net->n_places, ==, twin->n_places);
        g_assert_cmpuint(net->n_transitions, ==, twin->n_transitions);
    }
    return 0;
}
