web_resources = gnome.compile_resources('quern-web-resources', 'web-page.gresource.xml',
  c_name: 'quern_web',
)
