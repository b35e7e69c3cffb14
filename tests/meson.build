cmocka = dependency('cmocka', required: false, disabler: true)

subdir('runtime')
subdir('nets')
subdir('adaptors')
subdir('components')
subdir('controller')
