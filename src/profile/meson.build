core_sources += files(
  'quern-arena.c',
  'quern-call-log.c',
  'quern-demangle.c',
  'quern-index.c',
  'quern-part.c',
  'quern-producer.c',
  'quern-profile.c',
  'quern-sites.c',
  'quern-suffix.c',
  'quern-unit.c',
)
