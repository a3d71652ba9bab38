core_sources += files(
  'quern-budget.c',
  'quern-choices.c',
  'quern-settings-file.c',
  'quern-settings-text.c',
  'quern-settings.c',
)
