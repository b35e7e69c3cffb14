scene_lib = static_library('scene',
  'oracle.c',
  'play.c',
  'puppet.c',
  'scene.c',
  'shadow.c',
  'tap.c',
  'transcript.c',
  dependencies: [components, cmocka],
)
scene = declare_dependency(link_with: scene_lib, dependencies: [components, cmocka])

foreach name : ['actors', 'whiteboard']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: scene),
    suite: 'components',
    timeout: 600,
  )
endforeach
