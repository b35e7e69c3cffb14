sanitizers = get_option('b_sanitize')

test('install', python,
  args: ['-B', '-m', 'unittest', '--verbose', 'test_install'],
  env: {
    'TRUCE_BUILD': meson.project_build_root(),
    'CC': ' '.join(cc.cmd_array()) + (sanitizers == 'none' ? '' : ' -fsanitize=' + sanitizers),
  },
  depends: truce,
  workdir: meson.current_source_dir(),
  suite: 'install',
  timeout: 180,
)
