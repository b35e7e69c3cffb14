programs = [executable('bench_runtime', 'main.c', 'players.c', dependencies: runtime)]

# Commands, so that nothing but this benchmark needs Erlang or a C++ compiler.
programs += custom_target(input: 'erlang_peer.erl', output: 'erlang_peer.beam',
  command: ['env', 'erlc', '-o', '@OUTDIR@', '@INPUT@'],
)
programs += custom_target(input: 'caf_peer.cpp', output: 'caf_peer',
  command: ['env', 'c++', '-std=c++17', '-O2', '-DNDEBUG', '-pthread', '-o', '@OUTPUT@', '@INPUT@',
            '-lcaf_core'],
)
alias_target('bench-runtime', programs)
