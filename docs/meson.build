install_man(configure_file(input: 'truce.1.in', output: 'truce.1', configuration: {
  'VERSION': meson.project_version(),
  'DATA': get_option('prefix') / get_option('datadir'),
}))

install_subdir('.',
  install_dir: get_option('datadir') / 'doc/truce',
  strip_directory: true,
  exclude_files: ['meson.build', 'truce.1.in'],
)
