fluvia_layer(PUBLIC fluvia_formats fluvia_run)
