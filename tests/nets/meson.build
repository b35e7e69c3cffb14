foreach name : ['formula', 'lang', 'source']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: [nets, cmocka]),
    suite: 'nets',
  )
endforeach

test('engine',
  executable('test_engine', 'test_engine.c', 'naive_engine.c', 'naive_net.c',
    dependencies: [nets, cmocka],
  ),
  suite: 'nets',
  timeout: 120,
)
