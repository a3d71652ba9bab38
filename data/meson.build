schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')
install_data(app_id + '.gschema.xml', install_dir: get_option('datadir') / 'glib-2.0/schemas')
gnome.post_install(glib_compile_schemas: true)

install_man('quern-cli.1')
install_data('completions/quern-cli', install_dir: get_option('datadir') / 'bash-completion/completions')
install_data('completions/_quern-cli', install_dir: get_option('datadir') / 'zsh/vendor-completions')
install_data('completions/quern-cli.fish', install_dir: get_option('datadir') / 'fish/vendor_completions.d')
