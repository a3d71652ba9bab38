core_sources += files(
  'quern-arena.c',
  'quern-index.c',
  'quern-large.c',
  'quern-spill-stack.c',
  'quern-strings.c',
  'quern-text.c',
  'quern-worker.c',
)
