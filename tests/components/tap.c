#include "tests/components/tap.h"

typedef struct {
    Joint outer;
    JointHost host; /* Of the inner joint. */
    Joint *inner;
    TapListener listener;
} Tap;

/* Going in */

static Joint *inner_of(Joint *joint)
{
    return ((Tap *)joint)->inner;
}

static void tap_opened(Joint *joint, int link, unsigned kind)
{
    inner_of(joint)->ops->opened(inner_of(joint), link, kind);
}

static void tap_message(Joint *joint, int link, Side from, const truce_signature *signature,
                        const truce_value *args)
{
    const Tap *tap = (Tap *)joint;

    tap->listener.message(tap->listener.data, link, from, signature, args);
    tap->inner->ops->message(tap->inner, link, from, signature, args);
}

static void tap_checkpoint(Joint *joint, int link, double reward)
{
    inner_of(joint)->ops->checkpoint(inner_of(joint), link, reward);
}

static void tap_timer(Joint *joint, int link, TimerKind timer)
{
    inner_of(joint)->ops->timer(inner_of(joint), link, timer);
}

static void tap_closed(Joint *joint, int link, Side side)
{
    const Tap *tap = (Tap *)joint;

    tap->listener.closed(tap->listener.data, link, side, false);
    tap->inner->ops->closed(tap->inner, link, side);
}

static void tap_wind_down(Joint *joint)
{
    inner_of(joint)->ops->wind_down(inner_of(joint));
}

static void tap_free(Joint *joint)
{
    joint_free(inner_of(joint));
    g_free(joint);
}

/* Coming out */

static Tap *tap_of(JointHost *host)
{
    return (Tap *)((char *)host - offsetof(Tap, host));
}

static JointHost *outer_of(JointHost *host)
{
    return tap_of(host)->outer.host;
}

static void tap_send(JointHost *host, int link, Side to, const truce_signature *signature,
                     const truce_value *args)
{
    const TapListener *listener = &tap_of(host)->listener;

    listener->message(listener->data, link, to, signature, args);
    outer_of(host)->send(outer_of(host), link, to, signature, args);
}

static void tap_close(JointHost *host, int link, Side side)
{
    const TapListener *listener = &tap_of(host)->listener;

    listener->closed(listener->data, link, side, true);
    outer_of(host)->close(outer_of(host), link, side);
}

static void tap_throttle(JointHost *host, int link, bool paused)
{
    outer_of(host)->throttle(outer_of(host), link, paused);
}

static int64_t tap_set_timer(JointHost *host, int link, TimerKind timer, int64_t microseconds)
{
    return outer_of(host)->set_timer(outer_of(host), link, timer, microseconds);
}

static uint64_t tap_choose(JointHost *host, Choice choice, uint64_t n, uint64_t proposal)
{
    return outer_of(host)->choose(outer_of(host), choice, n, proposal);
}

static void tap_report(JointHost *host, const Report *report)
{
    outer_of(host)->report(outer_of(host), report);
}

Joint *tap_new(Joint *inner, TapListener listener)
{
    static const JointOps ops = {
        .opened = tap_opened,
        .message = tap_message,
        .checkpoint = tap_checkpoint,
        .timer = tap_timer,
        .closed = tap_closed,
        .wind_down = tap_wind_down,
        .free = tap_free,
    };
    Tap *tap = g_new0(Tap, 1);

    tap->outer.ops = &ops;
    tap->host = (JointHost){
        .send = tap_send,
        .close = tap_close,
        .throttle = tap_throttle,
        .set_timer = tap_set_timer,
        .choose = tap_choose,
        .report = tap_report,
    };
    tap->inner = inner;
    tap->listener = listener;
    inner->host = &tap->host;
    return &tap->outer;
}
