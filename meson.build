project('truce', 'c',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-fvisibility=hidden', language: 'c')
add_project_arguments(
  cc.get_supported_arguments(
    '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wvla',
    '-Wundef', '-Wwrite-strings', '-Wpointer-arith', '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

glib = dependency('glib-2.0', version: '>= 2.74')
libm = cc.find_library('m', required: false)
root = include_directories('.')

# A folder includes only the folders above it.
subdir('runtime')
subdir('nets')
subdir('adaptors')
subdir('components')
subdir('controller')

truce = executable('truce', command_sources,
  c_args: '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
  dependencies: controller,
)

subdir('tests')
