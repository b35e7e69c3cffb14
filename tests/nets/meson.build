foreach name : ['formula', 'lang', 'source']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: [nets, cmocka]),
    suite: 'nets',
  )
endforeach
