/* Where a client's resources lie among the server's. Nobody states that; it follows from how the
 * client's actions cross. Actions may disagree, so one hold can come to several claims. */
#pragma once

#include "adaptors/joint/claim.h"
#include "adaptors/joint/crossing.h"

/* One way from the client's resource to the server's. */
typedef struct {
    Expr *fields[NET_MAX_RESOURCE_FIELDS]; /* Over the client's. NULL where they do not tell. */
    const truce_field *targets[NET_MAX_RESOURCE_FIELDS];
    bool verbatim; /* The fields are the same, and every value fits. */
} Chart;

typedef struct {
    unsigned n_charts;
    Chart charts[];
} Atlas;

/* `actions` are the client's crossings. */
Atlas *atlas_new(const Net *client, const Net *server, const Crossings *actions);
void atlas_free(Atlas *atlas);

/* A client's hold in the server's terms. The caller owns the claim on success. */
bool chart_apply(const Chart *chart, const Claim *hold, Claim *claim, Misfit *misfit);

/* The fields of the server's resource that are known for a hold of this grain, by every chart. */
Grain atlas_image(const Atlas *atlas, Grain client);

/* The fields of the client's resource on which these of the server's depend. */
Grain atlas_preimage(const Atlas *atlas, Grain server);

/* Whether resources that differ for the client are sure to differ in these fields of the server. */
bool atlas_keeps_apart(const Atlas *atlas, unsigned n_client_fields, Grain server);
