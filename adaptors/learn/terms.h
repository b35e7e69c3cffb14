/* The small expressions from which a rule may fill one field of a reply. */
#pragma once

#include "adaptors/joint/parcel.h"
#include "adaptors/joint/report.h"

/* Something that an expression can read when the reply is due. */
typedef struct {
    enum { OPERAND_NONE, OPERAND_REQUEST, OPERAND_VARIABLE, OPERAND_PLACE } source;
    unsigned index; /* The field of the request or the place, or the variable of the transition. */
    const Place *place;
    const truce_field *field;
} Operand;

typedef struct {
    Fill fill;
    Operand left, right;
    unsigned cost; /* Simpler terms cost less, and are tried sooner. */
} Term;

enum { TERM_DEAREST = 6 };

/* An array of Term for an open variable of a reply. `request` may be NULL. */
GArray *terms_new(const Net *net, const Message *request, const Transition *reply,
                  unsigned variable);

/* What the operands are read from. */
typedef struct {
    const Marking *marking;
    const Parcel *request;
    const truce_value *values; /* Some enabled binding of the reply's transition. */
} Scene;

/* The term's value, which is lent, or TRUCE_ANY if it has none. A sum wraps around a range. */
truce_value term_value(const Term *term, const Scene *scene, const Transition *reply,
                       unsigned variable);
