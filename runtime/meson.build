runtime_lib = static_library('runtime',
  'core/settings.c',
  'value/signature.c',
  'value/value.c',
  include_directories: root,
  dependencies: glib,
)
runtime = declare_dependency(link_with: runtime_lib, include_directories: root, dependencies: glib)
