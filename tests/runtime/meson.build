probe_lib = static_library('probe', 'probe.c', 'shell.c', dependencies: [runtime, cmocka])
probe = declare_dependency(link_with: probe_lib, dependencies: runtime)

foreach name : ['component', 'line', 'pressure', 'process', 'program', 'scheduler', 'settings']
  test(name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: [probe, cmocka, jansson]),
    suite: 'runtime',
  )
endforeach
