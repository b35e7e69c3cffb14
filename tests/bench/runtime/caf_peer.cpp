// The work of main.c, in CAF. Usage: caf_peer WORK COUNT THREADS
#include <chrono>
#include <iostream>
#include <string>

#include <caf/all.hpp>

using namespace caf;

namespace
{

using move_atom = atom_constant<atom("move")>;
using moved_atom = atom_constant<atom("moved")>;

constexpr int ring_size = 1000, n_senders = 100, window = 100;

behavior echo()
{
    return {
        [](move_atom, int x, int y, int n) { return make_message(moved_atom::value, y, x, n); }};
}

behavior rally(event_based_actor *self, actor server, int rounds, actor judge)
{
    self->send(server, move_atom::value, 1, 2, rounds);
    return {[=](moved_atom, int x, int y, int n) {
        if (n > 1)
            self->send(server, move_atom::value, x, y, n - 1);
        else
            self->send(judge, x + y == 3);
    }};
}

behavior relay(event_based_actor *self, actor next)
{
    return {[=](move_atom, int x, int y, int n) { self->send(next, move_atom::value, y, x, n); }};
}

behavior lap(event_based_actor *self, actor judge)
{
    actor first = self;

    for (int i = 1; i < ring_size; i++)
        first = self->spawn(relay, first);
    self->send(judge, ok_atom::value);
    return {[=](move_atom, int x, int y, int n) {
        if (n > 0)
            self->send(first, move_atom::value, x, y, n - 1);
        else
            self->send(judge, x + y == 3);
    }};
}

behavior pour(event_based_actor *self, actor sink, int count)
{
    auto send_window = [=](int left) {
        for (int i = 1; left && i <= window; i++)
            self->send(sink, move_atom::value, 1, 2, left - i);
    };

    send_window(count);
    return {[=](moved_atom, int, int, int left) { send_window(left); }};
}

struct tally {
    int count = 0, sum = 0;
};

behavior gather(stateful_actor<tally> *self, int count, actor judge)
{
    return {[=](move_atom, int x, int y, int n) {
        self->state.sum += x + y;
        if (n % window == 0)
            self->send(actor_cast<actor>(self->current_sender()), moved_atom::value, x, y, n);
        if (++self->state.count == count)
            self->send(judge, self->state.sum == 3 * count);
    }};
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    std::string work = argv[1];
    int count = std::stoi(argv[2]);
    actor_system_config config;
    config.set("scheduler.max-threads", std::stoi(argv[3]));
    actor_system system{config};
    scoped_actor judge{system};
    auto start = std::chrono::steady_clock::now();

    if (work == "ping-pong") {
        system.spawn(rally, system.spawn(echo), count / 2, actor{judge});
    } else if (work == "ring") {
        actor head = system.spawn(lap, actor{judge});
        judge->receive([&](ok_atom) { start = std::chrono::steady_clock::now(); });
        judge->send(head, move_atom::value, 1, 2, count / ring_size);
    } else if (work == "fan-in") {
        actor sink = system.spawn(gather, count, actor{judge});
        for (int i = 0; i < n_senders; i++)
            system.spawn(pour, sink, count / n_senders);
    } else {
        return 2;
    }
    judge->receive([&](bool right) {
        std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        std::cout << static_cast<long>(count / taken.count()) << std::endl;
        std::_Exit(!right); // The ring keeps itself alive.
    });
}
