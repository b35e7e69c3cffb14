#include "nets/lang/spelling.h"

#include <string.h>

enum {
    LONGEST = 64, /* Longer names get no suggestion. */
    FAR = 4,      /* Edits, from which on no name is near. */
};

static bool same_letter(char a, char b)
{
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* The fewest letters to add, drop, change or swap with a neighbour. Case is free. It is exact
 * below FAR, which takes only a band of the table, and the lengths must differ by less. */
static unsigned edit_distance(const char *a, size_t n_a, const char *b, size_t n_b)
{
    unsigned cost[LONGEST + 1][LONGEST + 1];

    for (size_t i = 0; i <= n_a; i++) {
        for (size_t j = i > FAR ? i - FAR : 0; j <= MIN(n_b, i + FAR); j++) {
            unsigned gap = (unsigned)(MAX(i, j) - MIN(i, j));
            if (!i || !j || gap == FAR) {
                cost[i][j] = gap;
                continue;
            }
            unsigned least = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            least = MIN(least, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    }
    return cost[n_a][n_b];
}

void spelling_offer(Spelling *spelling, const char *name)
{
    size_t n_word = strnlen(spelling->word, LONGEST + 1);
    size_t n_name = strnlen(name, LONGEST + 1);
    size_t longer = MAX(n_word, n_name);
    size_t allowed = MIN((longer + 1) / 3, FAR - 1);

    if (longer > LONGEST || longer - MIN(n_word, n_name) > allowed ||
        g_str_equal(name, spelling->word))
        return;
    unsigned distance = edit_distance(spelling->word, n_word, name, n_name);
    if (distance > allowed)
        return;
    /* Ties go by the alphabet, so that the order of a hash table does not show. */
    if (!spelling->best || distance < spelling->distance ||
        (distance == spelling->distance && strcmp(name, spelling->best) < 0)) {
        spelling->best = name;
        spelling->distance = distance;
    }
}

void spelling_offer_all(Spelling *spelling, const char *const *names)
{
    for (; *names; names++)
        spelling_offer(spelling, *names);
}

void spelling_offer_tree(Spelling *spelling, GTree *tree)
{
    for (GTreeNode *node = g_tree_node_first(tree); node; node = g_tree_node_next(node))
        spelling_offer(spelling, g_tree_node_key(node));
}

bool spelling_error(GError **error, Location where, const Spelling *spelling, const char *advice,
                    const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *what = g_strdup_vprintf(format, args);
    va_end(args);
    if (spelling->best)
        return location_error(error, where, "%s; did you mean '%s'?", what, spelling->best);
    return location_error(error, where, "%s%s%s", what, advice ? "; " : "", advice ? advice : "");
}
