subdir('runtime')
subdir('adaptor')
