controller_lib = static_library('controller',
  'system/executable.c',
  'system/graph.c',
  'system/roster.c',
  'system/run.c',
  'system/section.c',
  'system/system.c',
  'system/wiring.c',
  'view/grid.c',
  'view/logbook.c',
  'view/mishap.c',
  'view/phrase.c',
  'view/screen.c',
  'view/story.c',
  'view/summary.c',
  'view/verdict.c',
  'view/view.c',
  dependencies: [adaptors, dependency('inih')],
)
controller = declare_dependency(link_with: controller_lib, dependencies: [adaptors, components])

command_sources = files(
  'cli/check_command.c',
  'cli/command.c',
  'cli/main.c',
  'cli/run_command.c',
)
