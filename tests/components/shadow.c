#include "tests/components/shadow.h"

#include <stddef.h>

static const char *settle_square(Shadow *shadow, const uint16_t *real, unsigned square)
{
    Draft *draft = shadow->drafts[square];

    if (draft->fate == FATE_OPEN)
        return "a write is seen before it is committed";
    shadow->drafts[square] = NULL;
    if (shadow->drafted[square] == shadow->committed[square])
        return NULL;

    draft->shown = true;
    if (draft->fate == FATE_EITHER)
        draft->fate = real[square] == shadow->drafted[square] ? FATE_COMMIT : FATE_UNDO;
    if (draft->fate == FATE_COMMIT)
        shadow->committed[square] = shadow->drafted[square];
    if (real[square] == shadow->committed[square])
        return NULL;
    return draft->fate == FATE_COMMIT ? "a committed write is lost" : "an undone write is seen";
}

const char *shadow_touch(Shadow *shadow, const uint16_t *real, const Draft *draft, unsigned square)
{
    if (!shadow->drafts[square] || shadow->drafts[square] == draft)
        return NULL;
    return settle_square(shadow, real, square);
}

uint16_t shadow_read(const Shadow *shadow, unsigned square)
{
    return shadow->drafts[square] ? shadow->drafted[square] : shadow->committed[square];
}

void shadow_write(Shadow *shadow, Draft *draft, unsigned square, uint16_t value)
{
    shadow->drafts[square] = draft;
    (draft ? shadow->drafted : shadow->committed)[square] = value;
}

static bool may_be_undone(const Draft *draft)
{
    return draft && (draft->fate == FATE_UNDO || draft->fate == FATE_EITHER);
}

const char *shadow_write_back(const Shadow *shadow, const Draft *draft, unsigned square,
                              uint16_t value)
{
    if (!may_be_undone(draft))
        return "a write is invented";
    return value == shadow->committed[square] ? NULL : "the wrong value is written back";
}

void draft_orphan(Draft *draft)
{
    if (draft->fate == FATE_OPEN)
        draft->fate = FATE_UNDO;
    else if (draft->fate == FATE_COMMIT && !draft->shown)
        draft->fate = FATE_EITHER;
}

const char *shadow_settle(Shadow *shadow, const uint16_t *real, const Draft *draft)
{
    const char *wrong = NULL;

    for (unsigned square = 0; square < SHADOW_SQUARES && !wrong; square++)
        if (shadow->drafts[square] == draft)
            wrong = settle_square(shadow, real, square);
    return wrong;
}

const char *shadow_compare(const Shadow *shadow, const uint16_t *real)
{
    for (unsigned square = 0; square < SHADOW_SQUARES; square++) {
        bool undone =
            may_be_undone(shadow->drafts[square]) && real[square] == shadow->committed[square];

        if (!undone && real[square] != shadow_read(shadow, square))
            return "the board does not hold what was written";
    }
    return NULL;
}
