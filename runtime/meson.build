libevent = dependency('libevent_core', version: '>= 2.1')
jansson = dependency('jansson', version: '>= 2.11')

runtime_lib = static_library('runtime',
  'core/clock.c',
  'core/component.c',
  'core/link.c',
  'core/pressure.c',
  'core/settings.c',
  'core/timer.c',
  'runtime.c',
  'sched/loop.c',
  'sched/seeded.c',
  'sched/single.c',
  'trace/trace.c',
  'transport/framer.c',
  'transport/line_read.c',
  'transport/line_write.c',
  'transport/process.c',
  'transport/program.c',
  'transport/proxy.c',
  'transport/stream.c',
  'value/signature.c',
  'value/value.c',
  include_directories: root,
  dependencies: [glib, libevent, jansson],
)
runtime = declare_dependency(link_with: runtime_lib, include_directories: root, dependencies: glib)
