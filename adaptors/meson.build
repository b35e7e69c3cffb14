adaptors_lib = static_library('adaptors',
  'joint/mount.c',
  dependencies: [runtime, nets],
)
adaptors = declare_dependency(link_with: adaptors_lib, dependencies: [runtime, nets])
