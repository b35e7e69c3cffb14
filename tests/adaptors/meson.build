test('mount',
  executable('test_mount', 'test_mount.c', dependencies: [adaptors, probe, cmocka]),
  suite: 'adaptors',
)
