resources = gnome.compile_resources('quern-resources', 'quern.gresource.xml',
  source_dir: ['.', '../icons'],
  c_name: 'quern',
)
