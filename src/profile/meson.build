core_sources += files(
  'quern-call-log.c',
  'quern-demangle.c',
  'quern-formula.c',
  'quern-inlining.c',
  'quern-known-events.c',
  'quern-part-choice.c',
  'quern-part.c',
  'quern-producer.c',
  'quern-profile.c',
  'quern-sites.c',
  'quern-suffix.c',
  'quern-unit.c',
)
