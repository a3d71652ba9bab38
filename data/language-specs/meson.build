configure_file(input: 'language2.rng', output: 'language2.rng', copy: true,
  install_dir: datadir / 'quern/language-specs',
)
