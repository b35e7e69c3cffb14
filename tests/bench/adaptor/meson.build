programs = [
  truce,
  executable('bench_board', 'board.c', 'shim.c', dependencies: controller),
  executable('bench_talker', 'talker.c', dependencies: glib),
]
foreach joint : ['adaptor', 'connection']
  configure_file(input: 'programs.ini.in', output: joint + '.ini', configuration: {'JOINT': joint})
endforeach
alias_target('bench-adaptor', programs)
