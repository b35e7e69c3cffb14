foreach name : ['system', 'run', 'view']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: [controller, cmocka]),
    suite: 'controller',
  )
endforeach

# These treat the command as a black box.
foreach name : ['usage', 'check', 'faults', 'ending', 'terminal', 'examples', 'convert']
  test(name, python,
    args: ['-B', '-m', 'unittest', '--verbose', 'test_' + name],
    env: {'TRUCE': truce.full_path()},
    depends: truce,
    workdir: meson.current_source_dir(),
    suite: 'command',
    timeout: 180,
  )
endforeach
