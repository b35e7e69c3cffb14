%% The work of main.c, in Erlang. Usage: erl -noshell -run erlang_peer main WORK COUNT
-module(erlang_peer).
-export([main/1]).

-define(RING, 1000).
-define(SENDERS, 100).
-define(WINDOW, 100).

main([Work, Count]) ->
    io:format("~b~n", [round(run(Work, list_to_integer(Count)))]),
    halt().

run("ping-pong", Count) ->
    Server = spawn_link(fun echo/0),
    rate(Count, fun() -> rally(Server, 1, 2, Count div 2) end);
run("ring", Count) ->
    Link = fun(_, Next) -> spawn_link(fun() -> relay(Next) end) end,
    First = lists:foldl(Link, self(), lists:seq(2, ?RING)),
    rate(Count, fun() -> lap(First, 1, 2, Count div ?RING) end);
run("fan-in", Count) ->
    Self = self(),
    Start = fun(_) -> spawn_link(fun() -> pour(Self, Count div ?SENDERS) end) end,
    process_flag(message_queue_data, off_heap),
    rate(Count, fun() ->
        lists:foreach(Start, lists:seq(1, ?SENDERS)),
        Sum = 3 * Count,
        Sum = gather(Count, 0)
    end);
run("idle", Count) ->
    Before = erlang:memory(processes_used),
    idle(Count),
    Count * (1 bsl 20) / (erlang:memory(processes_used) - Before).

rate(Count, Work) ->
    {Microseconds, _} = timer:tc(Work),
    Count * 1.0e6 / Microseconds.

echo() ->
    receive {move, From, X, Y, N} -> From ! {moved, Y, X, N} end,
    echo().

rally(_, X, Y, 0) -> 3 = X + Y;
rally(Server, X, Y, N) ->
    Server ! {move, self(), X, Y, N},
    receive {moved, X1, Y1, N1} -> rally(Server, X1, Y1, N1 - 1) end.

relay(Next) ->
    receive {move, X, Y, N} -> Next ! {move, Y, X, N} end,
    relay(Next).

lap(_, X, Y, 0) -> 3 = X + Y;
lap(First, X, Y, N) ->
    First ! {move, X, Y, N},
    receive {move, X1, Y1, N1} -> lap(First, X1, Y1, N1 - 1) end.

pour(_, 0) -> ok;
pour(Sink, N) ->
    Sink ! {move, self(), 1, 2, N - 1},
    case (N - 1) rem ?WINDOW of
        0 -> receive {moved, _, _, Left} -> pour(Sink, Left) end;
        _ -> pour(Sink, N - 1)
    end.

gather(0, Sum) -> Sum;
gather(Count, Sum) ->
    receive {move, From, X, Y, N} ->
        N rem ?WINDOW =:= 0 andalso (From ! {moved, X, Y, N}),
        gather(Count - 1, Sum + X + Y)
    end.

idle(0) -> ok;
idle(Count) ->
    spawn(fun echo/0),
    idle(Count - 1).
