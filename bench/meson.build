executable('bench-prunes', 'bench-prunes.c', dependencies: core)
if get_option('gui')
  executable('bench-window', 'bench-window.c', '../tests/window-driver.c',
    dependencies: window,
    include_directories: '../tests',
  )
endif
