/* A change of bytes seldom leaves a net that parses. This moves whole lines, arcs and names about,
 * so that more inputs get as far as the checks. */
#include <string.h>

#include "tests/fuzz/fuzz.h"

typedef struct {
    int start, end;
} Piece;

static const char *const shapes[] = {
    "^.+\\n",                                   /* A line. */
    ",? [?!]?\\w+(\\([\\w, ]*\\))?(?=,|$| ->)", /* An arc. */
    "\\w+",                                     /* A name or a number. */
    "(?<=\\(|, )\\w+(?=[,)])",                  /* A pattern. */
};

static GArray *find_pieces(const GString *text, const char *shape)
{
    g_autoptr(GRegex) regex = g_regex_new(shape, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));

    g_regex_match(regex, text->str, 0, &match);
    for (Piece piece; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, 0, &piece.start, &piece.end);
        g_array_append_val(pieces, piece);
    }
    return pieces;
}

static Piece any_piece(const GArray *pieces, GRand *random)
{
    return g_array_index(pieces, Piece, g_rand_int_range(random, 0, (int)pieces->len));
}

/* Drops a piece, or puts a copy of another after it, or both. */
static bool rewrite(GString *text, GRand *random)
{
    enum { DROP = 1, COPY = 2 };
    int how = g_rand_int_range(random, DROP, (DROP | COPY) + 1);
    g_autoptr(GArray) pieces =
        find_pieces(text, shapes[g_rand_int_range(random, 0, G_N_ELEMENTS(shapes))]);
    if (!pieces->len)
        return false;

    Piece old = any_piece(pieces, random);
    Piece other = any_piece(pieces, random);
    if (how & COPY)
        g_string_insert_len(text, old.end, text->str + other.start, other.end - other.start);
    if (how & DROP)
        g_string_erase(text, old.start, old.end - old.start);
    return true;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);

    if (seed % 4 == 0 || !rewrite(text, random) || !text->len || text->len > room)
        return LLVMFuzzerMutate(data, size, room);
    memcpy(data, text->str, text->len);
    return text->len;
}
