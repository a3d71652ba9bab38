core_sources += files(
  'quern-choices.c',
  'quern-settings-file.c',
  'quern-settings-text.c',
  'quern-settings.c',
)
