core_sources += files(
  'quern-choices.c',
  'quern-settings.c',
)
